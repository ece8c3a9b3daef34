// Lanes that leave a region by several edges can only meet again if those edges share a block. A
// funnel adds that block, the hub, and after it a chain of branches that parts the lanes again.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

namespace llvm {
class BasicBlock;
class BranchInst;
} // namespace llvm

namespace vx {

struct Edge {
  llvm::BasicBlock *from;
  llvm::BasicBlock *to;
};

struct Funnel {
  llvm::BasicBlock *hub;
  /// The first ends the hub. Branch i leads to target i if true, and on to the others if false.
  llvm::SmallVector<llvm::BranchInst *> dispatch;
};

/// Sends all the edges through one new block, after which each lane goes on to where its edge led.
/// `targets` lists those places, in the order to test for them. A source that has both its edges
/// here loses its branch.
Funnel funnelEdges(llvm::ArrayRef<Edge> edges, llvm::ArrayRef<llvm::BasicBlock *> targets,
                   const char *name);

} // namespace vx
