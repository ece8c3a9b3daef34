// Orders the chunks' streams. A chain of dependent instructions leaves the host idle unless another
// chunk's lies beside it, so as many run abreast as the host has registers for.
#pragma once

#include "simx/translation/Translation.h"

#include "llvm/IR/BasicBlock.h"

namespace vx::simx::jit {

/// Empties the streams, which must be alike and independent of each other.
void appendInterleaved(llvm::BasicBlock &target, llvm::ArrayRef<llvm::BasicBlock *> streams,
                       Host host);

} // namespace vx::simx::jit
