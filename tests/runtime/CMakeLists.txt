# The unit tests link the mock under the name of simx, so the runtime finds it already loaded.
set(mock_dir "${CMAKE_CURRENT_BINARY_DIR}/mock")
add_library(runtime-mock SHARED MockBackend.cpp)
set_target_properties(runtime-mock PROPERTIES OUTPUT_NAME simx LIBRARY_OUTPUT_DIRECTORY "${mock_dir}")
target_link_libraries(runtime-mock PRIVATE "${VXCC_LLVM}/lib/libstdc++.so.6")

vx_add_unit_test(runtime-test
  SOURCES CudaTest.cpp Fixture.cpp LaunchTest.cpp MemoryTest.cpp PrintRecordsTest.cpp QueueTest.cpp
  LIBRARIES vx-runtime vx-isa runtime-mock)
# GoogleTest's macros take long to optimise, and the tests' own code is not what runs long.
target_compile_options(runtime-test PRIVATE -O0)
set_tests_properties(runtime-test PROPERTIES ENVIRONMENT VORTEX_DRIVER=simx)

vx_add_program_tests(runtime "${CMAKE_CURRENT_SOURCE_DIR}/programs")
vx_add_program_tests(runtime.compile "${CMAKE_CURRENT_SOURCE_DIR}/compiling-programs" SLOW)
vx_add_lit_suite(runtime.compile runtime/compile SLOW)
vx_add_lit_suite(runtime.process runtime/process)
vx_add_lit_suite(runtime.loader runtime/loader)
vx_add_lit_suite(runtime.devices runtime/devices)

add_test(NAME runtime.calls COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/calls/check" $<TARGET_FILE:vxcc>)
set_tests_properties(runtime.calls PROPERTIES ENVIRONMENT VORTEX_DRIVER=simx)
vx_set_tier(runtime.calls TRUE)

add_test(NAME runtime.coverage
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check-coverage" "${PROJECT_SOURCE_DIR}" $<TARGET_FILE:vortex-shared>)
vx_set_tier(runtime.coverage FALSE)

# The unit tests again, each time in a build folder of their own.
if(NOT VXCC_SANITIZE)
  foreach(sanitizer thread address,undefined)
    string(REGEX MATCH "^[a-z]+" name ${sanitizer})
    add_test(NAME runtime.${name}-sanitizer
      COMMAND "${CMAKE_CTEST_COMMAND}"
        --build-and-test "${PROJECT_SOURCE_DIR}" "${CMAKE_CURRENT_BINARY_DIR}/${name}"
        --build-generator "${CMAKE_GENERATOR}" --build-target runtime-test --build-noclean
        --build-options -DVXCC_SANITIZE=${sanitizer} -DCMAKE_BUILD_TYPE=Debug -DVXCC_RTLSIM=OFF
        --test-command tests/runtime/runtime-test)
    set_tests_properties(runtime.${name}-sanitizer PROPERTIES
      ENVIRONMENT "VORTEX_DRIVER=simx;UBSAN_OPTIONS=halt_on_error=1;CMAKE_BUILD_PARALLEL_LEVEL=2")
    vx_set_tier(runtime.${name}-sanitizer TRUE)
  endforeach()
endif()
