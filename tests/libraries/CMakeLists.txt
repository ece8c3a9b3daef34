vx_add_program_tests(libraries.curand "${CMAKE_CURRENT_SOURCE_DIR}/curand")
