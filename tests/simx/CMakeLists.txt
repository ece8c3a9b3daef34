vx_add_unit_test(simx-test
  SOURCES BackendTest.cpp FuzzTest.cpp HotCodeTest.cpp SchedulingTest.cpp
          TranslationTest.cpp
  LIBRARIES simx vx-simx vx-machine-code vx-isa)
target_compile_definitions(simx-test PRIVATE VX_SIMX_TRANSLATOR="$<TARGET_FILE:simx-translator>")

vx_add_lit_suite(simx.process simx/process)

add_test(NAME simx.fuzz-translated COMMAND simx-test --gtest_filter=Fuzz.Translated*)
set_tests_properties(simx.fuzz-translated PROPERTIES
  ENVIRONMENT "VX_FUZZ_FIRST_SEED=2000;VX_FUZZ_SEEDS=300")
vx_set_tier(simx.fuzz-translated TRUE)

# Most of these programs are over before any of their code is hot.
foreach(suite core wide libs threads behaviour)
  vx_add_program_tests(simx.translated-${suite} "${PROJECT_SOURCE_DIR}/tests/conformance/${suite}"
    SLOW ENVIRONMENT RUN_WITH=${PROJECT_SOURCE_DIR}/tests/require-translation)
endforeach()
