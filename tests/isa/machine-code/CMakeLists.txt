# Hand-made and random machine code, for the tests of both devices.
add_library(vx-machine-code STATIC Assembler.cpp RandomStream.cpp TestLaunch.cpp)
target_link_libraries(vx-machine-code PUBLIC vx-instructions)

add_library(vx-float-oracle STATIC FloatOracle.cpp)
target_link_libraries(vx-float-oracle PUBLIC vx-machine-code vx-model vx::mpfr)
