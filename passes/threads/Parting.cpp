// The divergence pass copies no block. So a warp runs each block at most once in an iteration of
// the loops around it, with all the lanes that come to it then. Two lanes that have parted are
// therefore together again at the first block that both reach in the same iteration.
//
// The walk gives each side of the branch a label, and carries the labels forward in the order of
// execution. A block that two labels reach gets a new one. A lane that goes round a loop that holds
// the branch is in another iteration, so it walks a second copy of that loop, which lies between
// the first and the loop's exits.

#include "passes/threads/Parting.h"

#include "passes/threads/Accesses.h"
#include "passes/threads/Meetings.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Instructions.h"

#include <map>

using namespace llvm;

namespace vx {

FlowOrder::FlowOrder(Function &function, ArrayRef<Stop> stops) {
  cycles.compute(function);
  const auto order = to_vector_of<const BasicBlock *>(ReversePostOrderTraversal(&function));
  place(nullptr, order);

  DenseMap<const Instruction *, unsigned> stopAt;
  for (const auto [index, stop] : enumerate(stops)) {
    if (stop.call)
      stopAt[stop.call] = index;
    else if (!stop.loop.alwaysMeets)
      blocks[stop.loop.header].stops.push_back(index);
  }
  for (const BasicBlock *source : order) {
    Block &block = blocks[source];
    for (const Instruction &instruction : *source) {
      if (const auto found = stopAt.find(&instruction); found != stopAt.end())
        block.stops.push_back(found->second);
      block.writes |= writesForOthers(instruction);
      block.holdsWarp = holdsWholeWarp(instruction);
      if (block.holdsWarp)
        break;
    }
  }
}

/// Numbers the blocks so that those of a loop lie together, and only back edges lead backwards.
void FlowOrder::place(const Cycle *loop, ArrayRef<const BasicBlock *> members) {
  for (const auto [index, block] : enumerate(members)) {
    const Cycle *inner = cycles.getCycle(block);
    if (inner == loop) {
      blocks[block].position = placed++;
    } else if (inner->getParentCycle() == loop && inner->getHeader() == block) {
      reducible &= inner->isReducible();
      const auto isInside = [&](const BasicBlock *member) { return inner->contains(member); };
      place(inner, filter_to_vector(members.drop_front(index), isInside));
      loopEnds[inner] = placed;
    }
  }
}

class FlowOrder::Walk {
public:
  Walk(const FlowOrder &flow, const BasicBlock &branch) : flow(flow), branch(branch) {}

  Parting run() {
    for (const BasicBlock *side :
         SmallSetVector<const BasicBlock *, 4>(from_range, successors(&branch)))
      advance({&branch, nullptr, nextLabel++, {}}, *side);
    while (!frontier.empty() && !haveRejoined())
      visit(std::move(frontier.extract(frontier.begin()).mapped()));

    for (const Exit &exit : exits)
      if (const auto again = repeats.find(exit.loop);
          again != repeats.end() && again->second != exit.label)
        parting.loopExits.push_back(exit.block);
    return std::move(parting);
  }

private:
  struct Place {
    const BasicBlock *block;
    const Cycle *repeated;
    Parting::Label label;
    BitVector earlierWrites;
  };

  struct Exit {
    const Cycle *loop;
    const BasicBlock *block;
    Parting::Label label;
  };

  /// Second copies come before the block that follows their loop, the innermost first.
  using Time = std::tuple<unsigned, int, unsigned>;

  Time timeOf(const Place &place) const {
    const unsigned position = flow.blocks.at(place.block).position;
    if (!place.repeated)
      return {position, 0, 0};
    return {flow.loopEnds.at(place.repeated), -static_cast<int>(place.repeated->getDepth()),
            position};
  }

  /// Whether all that is still to come has one label, and nothing so far could pair with it.
  bool haveRejoined() const {
    return frontier.size() == 1 && parting.arrivals.empty() &&
           (!hasReturned || parting.writes.empty());
  }

  void visit(Place place) {
    const Block &block = flow.blocks.at(place.block);
    if (place.repeated && place.block == place.repeated->getHeader())
      repeats[place.repeated] = place.label;
    for (const unsigned stop : block.stops)
      parting.arrivals.push_back({stop, place.label, place.repeated, place.earlierWrites});
    if (block.writes) {
      parting.writes.push_back({place.block, place.label});
      place.earlierWrites.resize(parting.writes.size());
      place.earlierWrites.set(parting.writes.size() - 1);
    }
    if (block.holdsWarp)
      return;
    hasReturned |= llvm::isa<ReturnInst>(place.block->getTerminator());
    for (const BasicBlock *successor : successors(place.block))
      advance(place, *successor);
  }

  void advance(const Place &from, const BasicBlock &to) {
    // A lane that traps takes the launch with it.
    const Block &target = flow.blocks.at(&to);
    if (llvm::isa<UnreachableInst>(to.getTerminator()) && target.stops.empty())
      return;
    for (const Cycle *left = flow.cycles.getCycle(from.block); left && !left->contains(&to);
         left = left->getParentCycle())
      if (!from.repeated || !from.repeated->contains(left))
        exits.push_back({left, from.block, from.label});

    Place next = from;
    next.block = &to;
    if (next.repeated && !next.repeated->contains(&to))
      next.repeated = nullptr;
    if (target.position <= flow.blocks.at(from.block).position) {
      const Cycle *loop = flow.cycles.getCycle(&to);
      if (next.repeated || !loop->contains(&branch))
        return;
      next.repeated = loop;
    }

    const auto [known, isNew] = frontier.try_emplace(timeOf(next), next);
    if (isNew)
      return;
    known->second.earlierWrites |= next.earlierWrites;
    if (known->second.label != next.label)
      known->second.label = nextLabel++;
  }

  const FlowOrder &flow;
  const BasicBlock &branch;
  std::map<Time, Place> frontier;
  Parting::Label nextLabel = 0;
  bool hasReturned = false;
  SmallVector<Exit> exits;
  /// The label with which each loop around the branch starts its next iteration.
  DenseMap<const Cycle *, Parting::Label> repeats;
  Parting parting;
};

Parting FlowOrder::follow(const BasicBlock &branch) const { return Walk(*this, branch).run(); }

} // namespace vx
