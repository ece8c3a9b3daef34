cmake_minimum_required(VERSION 3.25)

include(cmake/Toolchain.cmake)
project(vxcc VERSION 0.1.0 DESCRIPTION "CUDA toolchain for the Vortex GPU" LANGUAGES C CXX)

option(VXCC_BUILD_TESTS "Build the tests" ON)
option(VXCC_RTLSIM "Build rtlsim, which needs Verilator" ON)

include(cmake/Settings.cmake)
include(cmake/Llvm.cmake)
include(cmake/Stage.cmake)

add_subdirectory(isa)
add_subdirectory(simx)
if(VXCC_RTLSIM)
  add_subdirectory(rtl)
endif()
add_subdirectory(passes)
add_subdirectory(driver)
add_subdirectory(tools/vx-opt)
add_subdirectory(tools/vxdump)
add_subdirectory(frontend/cuda)
add_subdirectory(runtime)
add_subdirectory(runtime/device)

include(cmake/Package.cmake)

if(VXCC_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
