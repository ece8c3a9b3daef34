# The targets vx::llvm and vx::clang: their shared libraries, for the tool side only.

find_path(VXCC_LLVM_INCLUDE_DIR llvm/IR/Module.h
          PATHS "${VXCC_LLVM_ROOT}/include" NO_DEFAULT_PATH REQUIRED)
find_library(VXCC_LLVM_LIBRARY NAMES LLVM-22 LLVM
             PATHS "${VXCC_LLVM_ROOT}/lib" NO_DEFAULT_PATH REQUIRED)

add_library(vx::llvm SHARED IMPORTED GLOBAL)
set_target_properties(vx::llvm PROPERTIES
  IMPORTED_LOCATION "${VXCC_LLVM_LIBRARY}"
  INTERFACE_INCLUDE_DIRECTORIES "${VXCC_LLVM_INCLUDE_DIR}")

find_path(VXCC_CLANG_INCLUDE_DIR clang/Sema/Sema.h
          PATHS "${VXCC_LLVM_ROOT}/include" NO_DEFAULT_PATH REQUIRED)
find_library(VXCC_CLANG_LIBRARY clang-cpp PATHS "${VXCC_LLVM_ROOT}/lib" NO_DEFAULT_PATH REQUIRED)

add_library(vx::clang SHARED IMPORTED GLOBAL)
set_target_properties(vx::clang PROPERTIES
  IMPORTED_LOCATION "${VXCC_CLANG_LIBRARY}"
  INTERFACE_INCLUDE_DIRECTORIES "${VXCC_CLANG_INCLUDE_DIR}"
  INTERFACE_LINK_LIBRARIES vx::llvm)
