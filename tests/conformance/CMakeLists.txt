# Programs whose output was recorded on a real GPU; see README.md.

set(checked ENVIRONMENT ALSO_UNDER_VXCHECK=1)
set(core "${CMAKE_CURRENT_SOURCE_DIR}/core")
vx_add_program_tests(conformance.core "${core}" ${checked})
vx_add_program_tests(conformance.core-O0 "${core}" SLOW FLAGS -O0 ${checked})
vx_add_program_tests(conformance.core-g "${core}" SLOW FLAGS -g ${checked})

vx_add_program_tests(conformance.wide "${CMAKE_CURRENT_SOURCE_DIR}/wide" SLOW ${checked})
vx_add_program_tests(conformance.libs "${CMAKE_CURRENT_SOURCE_DIR}/libs" SLOW ${checked})
