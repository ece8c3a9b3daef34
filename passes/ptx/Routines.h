// The functions and kernels of a module.
#pragma once

#include "passes/ptx/Syntax.h"

#include "llvm/IR/Module.h"

namespace vx::ptx {

/// Finds the function if the module has declared it before.
llvm::Expected<llvm::Function *> declareRoutine(const Routine &routine, llvm::Module &module);

/// The debug location for a word of the text, given the last .loc before it, if any.
using Locator = llvm::function_ref<llvm::DebugLoc(llvm::StringRef word, const SourceLine *source)>;

llvm::Error defineRoutine(llvm::Function &function, const Routine &routine, Locator locate);

} // namespace vx::ptx
