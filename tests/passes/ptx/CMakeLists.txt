vx_add_lit_suite(ptx passes/ptx/lowering)
vx_add_unit_test(ptx-test SOURCES FuzzTest.cpp ParserTest.cpp LIBRARIES vx-passes)
target_compile_definitions(ptx-test PRIVATE
  VX_DEVICE_LIBRARY="${PROJECT_BINARY_DIR}/lib/vxcc/device.bc"
  VX_SAMPLE_MODULE="${PROJECT_SOURCE_DIR}/tests/runtime/compile/Inputs/features.ptx")

set(programs "${CMAKE_CURRENT_SOURCE_DIR}/programs")
vx_add_program_tests(ptx "${programs}")
vx_add_program_tests(ptx.unoptimized "${programs}" SLOW FLAGS -O0)
vx_add_program_tests(ptx.wmma "${CMAKE_CURRENT_SOURCE_DIR}/wmma" SLOW)
vx_add_program_tests(ptx.modules "${PROJECT_SOURCE_DIR}/tests/conformance/core" SLOW
  COMPILER "${CMAKE_CURRENT_SOURCE_DIR}/through-ptx"
  ENVIRONMENT "VXCC=${PROJECT_BINARY_DIR}/bin/vxcc" "LLVM_BIN=${VXCC_BUILD_TOOLS}/bin")
