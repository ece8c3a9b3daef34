# Programs whose output was recorded on a real GPU; see README.md.

set(checked ENVIRONMENT ALSO_UNDER_VXCHECK=1)
set(core "${CMAKE_CURRENT_SOURCE_DIR}/core")
vx_add_program_tests(conformance.core "${core}" ${checked})
vx_add_program_tests(conformance.core-O0 "${core}" SLOW FLAGS -O0 ${checked})
vx_add_program_tests(conformance.core-g "${core}" SLOW FLAGS -g ${checked})

set(threads "${CMAKE_CURRENT_SOURCE_DIR}/threads")
vx_add_program_tests(conformance.threads "${threads}" ${checked})
vx_add_program_tests(conformance.threads-G "${threads}" SLOW FLAGS -G)

vx_add_program_tests(conformance.wide "${CMAKE_CURRENT_SOURCE_DIR}/wide" SLOW ${checked})
vx_add_program_tests(conformance.libs "${CMAKE_CURRENT_SOURCE_DIR}/libs" SLOW ${checked})

# Some of these have bugs that a GPU lets pass; tests/tools/vxcheck/tool/behaviour.test has the findings.
set(behaviour "${CMAKE_CURRENT_SOURCE_DIR}/behaviour")
vx_add_program_tests(conformance.behaviour "${behaviour}")
vx_add_program_tests(conformance.behaviour-G "${behaviour}" SLOW FLAGS -G)

vx_add_program_tests(conformance.dialect "${CMAKE_CURRENT_SOURCE_DIR}/dialect")
vx_add_program_tests(conformance.launches "${CMAKE_CURRENT_SOURCE_DIR}/launches")
vx_add_program_tests(conformance.modules "${CMAKE_CURRENT_SOURCE_DIR}/modules")
