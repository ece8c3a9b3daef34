# Upstream Vortex: code built with --vortex=upstream, and the backend for upstream's drivers.

add_library(vortex-strict SHARED driver/Core.cpp driver/Driver.cpp)
set_target_properties(vortex-strict PROPERTIES
  CXX_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(vortex-strict PRIVATE vx-instructions vx-isa vx-model vx-support)
vx_keep_cxx_private(vortex-strict)

vx_add_unit_test(upstream-test SOURCES RangeSetTest.cpp)
vx_add_lit_suite(upstream.process runtime/upstream/process SLOW)

# Each program is compiled once, and runs on simx and then through the strict driver.
set(both ENVIRONMENT "ALSO_ON=upstream:${CMAKE_CURRENT_BINARY_DIR}/libvortex-strict.so")
set(programs "${CMAKE_CURRENT_SOURCE_DIR}/programs")
set(conformance "${PROJECT_SOURCE_DIR}/tests/conformance")
vx_add_program_tests(upstream "${programs}" SLOW FLAGS --vortex=upstream ${both})
vx_add_program_tests(upstream-G "${programs}" SLOW FLAGS --vortex=upstream -G ${both})
vx_add_program_tests(upstream.core "${conformance}/core" SLOW FLAGS --vortex=upstream ${both})
vx_add_program_tests(upstream.wide "${conformance}/wide" SLOW FLAGS --vortex=upstream ${both})
