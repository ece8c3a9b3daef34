// Whole modules of PTX.
#pragma once

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"

#include <memory>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace vx::ptx {

/// Gives NVVM IR. An error starts with the file's name and the line.
llvm::Expected<std::unique_ptr<llvm::Module>> readModule(llvm::MemoryBufferRef file,
                                                         llvm::LLVMContext &context);

/// Converts the arguments and results of calls between PTX and other code, once both are linked.
void refitCalls(llvm::Module &module);

} // namespace vx::ptx
