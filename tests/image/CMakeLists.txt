vx_add_unit_test(image-test SOURCES ImageTest.cpp LIBRARIES vx-isa)
