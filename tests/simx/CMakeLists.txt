vx_add_unit_test(simx-test
  SOURCES BackendTest.cpp FuzzTest.cpp HotCodeTest.cpp SchedulingTest.cpp SoftFloatTest.cpp
  LIBRARIES simx vx-simx vx-streams vx-float-oracle vx-isa)
target_compile_definitions(simx-test PRIVATE VX_SIMX_TRANSLATOR="$<TARGET_FILE:simx-translator>")

# Most of these programs are over before any of their code is hot.
foreach(suite core wide)
  vx_add_program_tests(simx.translated-${suite} "${PROJECT_SOURCE_DIR}/tests/conformance/${suite}"
    SLOW ENVIRONMENT VORTEX_SIMX_TRANSLATE_AFTER=1)
endforeach()
