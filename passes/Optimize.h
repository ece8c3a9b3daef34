#pragma once

#include "llvm/ADT/StringRef.h"

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace vx {

/// Runs LLVM's own passes, named as for `opt -passes=`, with the cost model of Target.h.
void runLlvmPasses(llvm::Module &module, llvm::StringRef pipeline);
void runLlvmPasses(llvm::Function &function, llvm::StringRef pipeline);

} // namespace vx
