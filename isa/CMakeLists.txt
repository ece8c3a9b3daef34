add_library(vx-instructions OBJECT instructions/Disassembler.cpp instructions/Instruction.cpp)

add_library(vx-assembly STATIC instructions/Assembly.cpp)
add_executable(vx-write-macros instructions/WriteMacros.cpp)
target_link_libraries(vx-write-macros PRIVATE vx-assembly)
set(VXCC_ASSEMBLER_MACROS "${CMAKE_CURRENT_BINARY_DIR}/Vortex.inc" CACHE INTERNAL "")
add_custom_command(OUTPUT "${VXCC_ASSEMBLER_MACROS}"
  COMMAND vx-write-macros "${VXCC_ASSEMBLER_MACROS}" DEPENDS vx-write-macros VERBATIM)
add_custom_target(vx-assembler-macros DEPENDS "${VXCC_ASSEMBLER_MACROS}")

add_library(vx-isa OBJECT
  backend/Fault.cpp image/AlignmentCheck.cpp image/FeatureNames.cpp image/ImageReader.cpp
  image/ImageWriter.cpp)

add_library(vx-model STATIC
  model/AddressSpace.cpp model/Grid.cpp model/Lockstep.cpp model/Mapping.cpp model/RegionCache.cpp
  model/Semantics.cpp model/SoftFloat.cpp model/WarpProduct.cpp model/WarpState.cpp)
set_target_properties(vx-model PROPERTIES CXX_VISIBILITY_PRESET hidden)
# Results must not depend on what the compiler fuses, and device memory has no type.
target_compile_options(vx-model PRIVATE -ffp-contract=off -fno-math-errno -fno-strict-aliasing)
target_link_libraries(vx-model PUBLIC vx-instructions)
