// A GPU holds a meeting until the members that exit instead have done so, and so have made their
// stores. Here they may be parked in front of those. That shows if the others go on to wait in a
// loop, or to read the same memory after a barrier or __syncwarp:
//
//   if (i >= n) { tile[t] = 0; return; }
//   __syncthreads();
//   sum += tile[t + 1];

#include "passes/threads/LastStores.h"

#include "passes/threads/Meetings.h"

#include "llvm/IR/CFG.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

using namespace llvm;

namespace vx {
namespace {

using Blocks = SetVector<const BasicBlock *>;

void addLaterBlocks(Blocks &blocks) {
  for (size_t next = 0; next < blocks.size(); ++next)
    blocks.insert_range(successors(blocks[next]));
}

bool ordersMemory(const CallInst &meeting) {
  return meetingOf(meeting) == Meeting::Block ||
         meeting.getIntrinsicID() == Intrinsic::nvvm_bar_warp_sync;
}

} // namespace

LastStores::LastStores(const Function &kernel, ArrayRef<Stop> stops) : stops(stops) {
  const auto add = [&](const BasicBlock &block) {
    if (!leaving.contains(&block) && none_of(block, holdsWholeWarp))
      leaving.insert(&block);
  };
  for (const BasicBlock &block : kernel)
    if (llvm::isa<ReturnInst>(block.getTerminator()))
      add(block);
  for (size_t next = 0; next < leaving.size(); ++next)
    for (const BasicBlock *source : predecessors(leaving[next]))
      add(*source);
}

bool LastStores::matterAfter(const CallInst &meeting, const BasicBlock &block) {
  if (!leaving.contains(&block))
    return false;
  const auto [known, isNew] = sequels.try_emplace(&meeting);
  Sequel &sequel = known->second;
  if (isNew)
    sequel = sequelOf(meeting);
  return sequel.waits || any_of(block, [&](const Instruction &store) {
           return writesForOthers(store) && sequel.orderedReads.overlaps(Footprint(store));
         });
}

LastStores::Sequel LastStores::sequelOf(const CallInst &meeting) const {
  Blocks later(from_range, successors(meeting.getParent()));
  addLaterBlocks(later);
  const auto follows = [&](const Instruction &other) {
    return later.contains(other.getParent()) ||
           (other.getParent() == meeting.getParent() && !other.comesBefore(&meeting));
  };

  Sequel sequel;
  const auto addReads = [&](auto &&instructions) {
    for (const Instruction &instruction : instructions)
      if (readsMemory(instruction))
        sequel.orderedReads.add(instruction);
  };
  Blocks ordered;
  for (const Stop &stop : stops) {
    const bool isLater = follows(stop.call ? *stop.call : stop.loop.header->back());
    if (stop.kind != Stop::Kind::Meeting) {
      // A barrier also waits for the other warps, wherever they are.
      sequel.waits |= isLater || meetingOf(meeting) == Meeting::Block;
    } else if (isLater && ordersMemory(*stop.call)) {
      addReads(make_range(stop.call->getIterator(), stop.call->getParent()->end()));
      ordered.insert_range(successors(stop.call->getParent()));
    }
  }
  addLaterBlocks(ordered);
  for (const BasicBlock *block : ordered)
    addReads(*block);
  return sequel;
}

} // namespace vx
