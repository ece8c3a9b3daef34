// Which values and branches are the same for all the active lanes of a warp.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace llvm {
class BasicBlock;
class Function;
class Value;
} // namespace llvm

namespace vx {

using BlockSet = llvm::SmallPtrSet<llvm::BasicBlock *, 32>;

/// The blocks that end in a branch on which lanes may disagree. Values for which `assumeUniform`
/// holds are taken to be uniform without proof.
BlockSet findDivergentBranches(llvm::Function &function,
                               llvm::function_ref<bool(const llvm::Value &)> assumeUniform = {});

} // namespace vx
