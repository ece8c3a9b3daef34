# Programs whose output was recorded on a real GPU; see README.md.

set(core "${CMAKE_CURRENT_SOURCE_DIR}/core")
vx_add_program_tests(conformance.core "${core}")
vx_add_program_tests(conformance.core-O0 "${core}" SLOW FLAGS -O0)
vx_add_program_tests(conformance.core-g "${core}" SLOW FLAGS -g)

vx_add_program_tests(conformance.wide "${CMAKE_CURRENT_SOURCE_DIR}/wide" SLOW)
vx_add_program_tests(conformance.libs "${CMAKE_CURRENT_SOURCE_DIR}/libs" SLOW)
