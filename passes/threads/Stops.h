// The places at which a lane may have to let the other lanes of its warp run.
#pragma once

#include "passes/threads/WaitingLoops.h"

namespace llvm {
class CallInst;
class Instruction;
} // namespace llvm

namespace vx {

struct Stop {
  enum class Kind {
    Meeting,
    Call, ///< Of a function that has stops of its own.
    Wait, ///< The end of an iteration of a waiting loop.
  };

  Kind kind;
  llvm::CallInst *call = nullptr; ///< Null for a wait.
  WaitingLoop loop;
};

llvm::SmallVector<Stop, 0> findStops(llvm::Function &function, const Calls &calls);

/// Leads all the loop's back edges through a new block, and returns that block's branch.
llvm::Instruction &isolateBackEdge(const WaitingLoop &loop);

} // namespace vx
