# Picks the compilers before project() looks for them. vxcc is built with the Clang that it drives.

set(VXCC_LLVM_ROOT "/usr/lib/llvm-22" CACHE PATH "Root of a stock LLVM 22 with Clang and lld")
if(NOT EXISTS "${VXCC_LLVM_ROOT}/bin/clang++")
  message(FATAL_ERROR "No Clang 22 in ${VXCC_LLVM_ROOT}. Run scripts/setup, or set VXCC_LLVM_ROOT.")
endif()

set(CMAKE_C_COMPILER "${VXCC_LLVM_ROOT}/bin/clang" CACHE FILEPATH "C compiler")
set(CMAKE_CXX_COMPILER "${VXCC_LLVM_ROOT}/bin/clang++" CACHE FILEPATH "C++ compiler")
set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type")

find_program(VXCC_CCACHE ccache)
if(VXCC_CCACHE)
  # With a base directory, checkouts in different places share one cache.
  set(CMAKE_CXX_COMPILER_LAUNCHER
      env "CCACHE_BASEDIR=${CMAKE_SOURCE_DIR}" CCACHE_NOHASHDIR=1 "${VXCC_CCACHE}")
endif()
