add_library(vx-instructions OBJECT instructions/Disassembler.cpp instructions/Instruction.cpp)

add_library(vx-isa OBJECT
  backend/Fault.cpp image/AlignmentCheck.cpp image/ImageReader.cpp image/ImageWriter.cpp)

add_library(vx-model STATIC
  model/AddressSpace.cpp model/Grid.cpp model/Lockstep.cpp model/Mapping.cpp model/Semantics.cpp
  model/SoftFloat.cpp model/WarpState.cpp)
set_target_properties(vx-model PROPERTIES CXX_VISIBILITY_PRESET hidden)
# Results must not depend on what the compiler fuses, and device memory has no type.
target_compile_options(vx-model PRIVATE -ffp-contract=off -fno-math-errno -fno-strict-aliasing)
target_link_libraries(vx-model PUBLIC vx-instructions)
