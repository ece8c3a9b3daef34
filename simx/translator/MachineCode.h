// Has LLVM compile a module for a host, and links the result into one piece that can lie anywhere.
#pragma once

#include "simx/translation/Translation.h"

#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"

namespace vx::simx::jit {

inline constexpr llvm::StringLiteral kEntryName = "kernel";

/// Throws std::runtime_error if this LLVM has no such target.
llvm::TargetMachine &machineFor(Host host);

/// Fills in the translation's code. Throws std::runtime_error.
void compile(llvm::Module &module, Translation &translation, bool wantsListing);

} // namespace vx::simx::jit
