# The part of the tests that a build for another processor has: simx's fuzzer.

vx_fetch_tools(debian)
set(gtest "${VXCC_TOOLS}/debian/usr/src/googletest/googletest")
add_library(gtest STATIC "${gtest}/src/gtest-all.cc" "${gtest}/src/gtest_main.cc")
target_include_directories(gtest SYSTEM PUBLIC "${gtest}/include" PRIVATE "${gtest}")
target_compile_options(gtest PRIVATE -w PUBLIC -O0)

add_executable(simx-fuzz tests/simx/FuzzTest.cpp tests/isa/machine-code/Assembler.cpp
  tests/isa/machine-code/RandomStream.cpp tests/isa/machine-code/TestLaunch.cpp)
target_link_libraries(simx-fuzz PRIVATE gtest vx-instructions vx-isa vx-simx)
target_compile_definitions(simx-fuzz PRIVATE
  "VX_SIMX_TRANSLATOR=\"${PROJECT_BINARY_DIR}/lib/vxcc/simx-translator\"")
