#include "passes/threads/Stops.h"

#include "passes/threads/Calls.h"
#include "passes/threads/Meetings.h"

#include "llvm/IR/Function.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace vx {

SmallVector<Stop, 0> findStops(Function &function, const Calls &calls) {
  SmallVector<Stop, 0> stops;
  for (BasicBlock &block : function) {
    // Once the warp has gathered at one matrix operation, it comes to the block's others together.
    bool hasGathered = false;
    for (Instruction &instruction : block) {
      auto *call = dyn_cast<CallInst>(&instruction);
      const std::optional<Meeting> meeting = meetingOf(instruction);
      if (meeting && !(meeting == Meeting::WholeWarp && std::exchange(hasGathered, true))) {
        stops.push_back({Stop::Kind::Meeting, call, {}});
      } else if (call && !calls.stoppingTargets(*call).empty()) {
        stops.push_back({Stop::Kind::Call, call, {}});
        hasGathered = false;
      }
    }
  }
  for (const WaitingLoop &loop : findWaitingLoops(function, calls))
    stops.push_back({Stop::Kind::Wait, nullptr, loop});
  return stops;
}

Instruction &isolateBackEdge(const WaitingLoop &loop) {
  return *SplitBlockPredecessors(loop.header, loop.latches, ".again")->getTerminator();
}

} // namespace vx
