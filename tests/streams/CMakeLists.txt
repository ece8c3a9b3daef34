# Hand-made and random machine code, for the tests of both devices.
add_library(vx-streams STATIC Assembler.cpp RandomStream.cpp TestLaunch.cpp)
target_link_libraries(vx-streams PUBLIC vx-instructions)
