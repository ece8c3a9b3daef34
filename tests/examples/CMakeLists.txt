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

# mpicxx splits its own folder's name at spaces, so it gets a relative one.
file(RELATIVE_PATH mpi "${CMAKE_CURRENT_BINARY_DIR}" "${VXCC_TEST_TOOLS}")
set(wrapper OMPI_CXX=g++ OMPI_CXXFLAGS=-pthread OMPI_CPPFLAGS=-I${mpi}/include
            "OMPI_LDFLAGS=-L${mpi}/lib -Wl,-rpath,${mpi}/lib")
vx_add_program_tests(examples "${PROJECT_SOURCE_DIR}/examples/mpi" SLOW
  ENVIRONMENT ${wrapper} "RUN_WITH=${CMAKE_CURRENT_SOURCE_DIR}/on-two-ranks")
