# Programs that lean on the compiler. Each checks itself against the host, or its .expected file was
# recorded on an NVIDIA H100 or H200.
vx_add_program_tests(programs "${CMAKE_CURRENT_SOURCE_DIR}")
vx_add_program_tests(programs-O0 "${CMAKE_CURRENT_SOURCE_DIR}" SLOW FLAGS -O0)
