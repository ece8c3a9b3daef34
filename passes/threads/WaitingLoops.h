// The loops that may go on until another thread acts.
#pragma once

#include "llvm/ADT/SmallVector.h"

namespace llvm {
class BasicBlock;
class Function;
} // namespace llvm

namespace vx {

class Calls;

struct WaitingLoop {
  llvm::BasicBlock *header = nullptr;
  /// The blocks that go round again.
  llvm::SmallVector<llvm::BasicBlock *, 2> latches;
  /// Whether no iteration can pass without a meeting of the whole warp.
  bool alwaysMeets = false;
};

llvm::SmallVector<WaitingLoop> findWaitingLoops(llvm::Function &function, const Calls &calls);

} // namespace vx
