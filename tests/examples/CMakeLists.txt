# The sample kernels are tested as a user's would be.
include("${PROJECT_SOURCE_DIR}/cmake/package/VortexKernelTests.cmake")
add_executable(Vortex::vxcc ALIAS vxcc)
foreach(name IN ITEMS mandelbrot reduction saxpy)
  set(stem "${PROJECT_SOURCE_DIR}/examples/${name}")
  if(VXCC_RTLSIM)
    vortex_add_kernel_test(examples.${name} "${stem}.cu" EXPECTED "${stem}.expected" LABELS quick)
    vx_set_tier(examples.${name}.backends TRUE)
  else()
    vortex_add_kernel_test(examples.${name} "${stem}.cu" EXPECTED "${stem}.expected" LABELS quick
                           SKIP backends)
  endif()
  add_dependencies(examples.${name} cuda-headers device-library vortex-static)
endforeach()

set(devices "${PROJECT_SOURCE_DIR}/examples/devices" ENVIRONMENT VORTEX_DEVICES=2)
vx_add_program_tests(examples ${devices} ALSO_UNDER_VXCHECK=1)
if(VXCC_RTLSIM)
  vx_add_program_tests(examples.rtlsim ${devices} SLOW BACKEND rtlsim)
endif()

vx_add_program_tests(examples "${PROJECT_SOURCE_DIR}/examples/mpi" SLOW
  ENVIRONMENT OMPI_CXX=g++ "RUN_WITH=${CMAKE_CURRENT_SOURCE_DIR}/on-two-ranks")
