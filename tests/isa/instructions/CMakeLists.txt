vx_add_unit_test(instruction-test SOURCES InstructionTest.cpp LIBRARIES vx-instructions)
target_compile_definitions(instruction-test PRIVATE
  VXCC_LLVM_MC="${VXCC_BUILD_TOOLS}/bin/llvm-mc" VXCC_ASSEMBLER_MACROS="${VXCC_ASSEMBLER_MACROS}")
add_dependencies(instruction-test vx-assembler-macros)
