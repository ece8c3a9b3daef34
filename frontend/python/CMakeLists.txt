# The Python packages run Clang themselves, and read from this file which one vxcc was built with.
set(llvm_root_file "${PROJECT_BINARY_DIR}/lib/vxcc/llvm-root")
file(CONFIGURE OUTPUT "${llvm_root_file}" CONTENT "${VXCC_LLVM_ROOT}\n")
install(FILES "${llvm_root_file}" DESTINATION lib/vxcc)
