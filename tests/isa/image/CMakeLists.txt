vx_add_unit_test(image-test SOURCES ImageTest.cpp LIBRARIES vx-isa)
target_compile_definitions(image-test PRIVATE STORED_IMAGES="${CMAKE_CURRENT_SOURCE_DIR}")
