vx_add_unit_test(ops-test SOURCES FrameworkTest.cpp OperatorTest.cpp LIBRARIES vxops-shared)
vx_add_unit_test(ops-blas-test SOURCES BlasTest.cpp BlasLtTest.cpp
                 LIBRARIES vxops-static vx::blas)
vx_add_unit_test(ops-fft-test SLOW SOURCES FftTest.cpp LIBRARIES vxops-static vx::fftw)
foreach(test IN ITEMS ops-test ops-blas-test ops-fft-test)
  # GoogleTest's macros take long to optimise, and the tests' own code is not what runs long.
  target_compile_options(${test} PRIVATE -O0)
  target_include_directories(${test} PRIVATE "${PROJECT_BINARY_DIR}/cuda/include")
  set_tests_properties(${test} PROPERTIES ENVIRONMENT VORTEX_DRIVER=simx)
endforeach()

if(VXCC_RTLSIM)
  add_test(NAME ops-test.rtlsim COMMAND ops-test --gtest_filter=*OnBothBackends*)
  set_tests_properties(ops-test.rtlsim PROPERTIES ENVIRONMENT VORTEX_DRIVER=rtlsim)
  vx_set_tier(ops-test.rtlsim FALSE)
endif()

vx_add_program_tests(ops "${CMAKE_CURRENT_SOURCE_DIR}/programs")
foreach(library IN ITEMS cublaslt cufft curand)
  vx_set_tier(ops.${library}_rules TRUE)
endforeach()
vx_add_lit_suite(ops.builds ops/builds SLOW)
