# The target vx::llvm: LLVM's shared library, for the tool side only.

find_path(VXCC_LLVM_INCLUDE_DIR llvm/IR/Module.h
          PATHS "${VXCC_LLVM_ROOT}/include" NO_DEFAULT_PATH REQUIRED)
find_library(VXCC_LLVM_LIBRARY NAMES LLVM-22 LLVM
             PATHS "${VXCC_LLVM_ROOT}/lib" NO_DEFAULT_PATH REQUIRED)

add_library(vx::llvm SHARED IMPORTED GLOBAL)
set_target_properties(vx::llvm PROPERTIES
  IMPORTED_LOCATION "${VXCC_LLVM_LIBRARY}"
  INTERFACE_INCLUDE_DIRECTORIES "${VXCC_LLVM_INCLUDE_DIR}")
