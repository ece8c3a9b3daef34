vx_add_lit_suite(vxcheck tools/vxcheck/tool)
vx_add_unit_test(vxcheck-test SOURCES StructuresTest.cpp LIBRARIES vx-check-structures)

# Programs with one planted bug each, and correct ones that a simpler checker would report.
function(vx_add_verdict_test name folder)
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cu")
  add_test(NAME vxcheck.${name}
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check-verdict" "${PROJECT_BINARY_DIR}/bin" ${sources} ${ARGN})
  vx_set_tier(vxcheck.${name} ON)
endfunction()

vx_add_verdict_test(bugs bugs)
vx_add_verdict_test(correct correct --seeds=3)
vx_add_verdict_test(correct-G correct --compile=-G)

add_test(NAME vxcheck.random COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/random-sound" "${PROJECT_BINARY_DIR}/bin")
vx_set_tier(vxcheck.random ON)
