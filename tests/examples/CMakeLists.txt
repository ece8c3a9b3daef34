vx_add_program_tests(examples "${PROJECT_SOURCE_DIR}/examples")
