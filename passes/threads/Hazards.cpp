// While one side of a divergent branch runs, the lanes of the other are parked. A stop is a hazard
// unless it is proved to need nothing from a parked lane. For each divergent branch, it needs
// something if the other side can, before the two are together again:
//
//   - come to a meeting that pairs with this one;
//   - make a store, if this is a waiting loop;
//   - make a store and exit, if this is a meeting after which that store can matter;
//   - come to a hazard, for there its lanes may leave for the scheduler and never come back.
//
// Calls that could not be inlined are hazards, and so are meetings whose masks are not agreed.

#include "passes/threads/Hazards.h"

#include "passes/divergence/Uniformity.h"
#include "passes/threads/LastStores.h"
#include "passes/threads/Meetings.h"
#include "passes/threads/MemberMasks.h"
#include "passes/threads/Parting.h"

#include "llvm/ADT/SmallSet.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"

#include <set>

using namespace llvm;

namespace vx {
namespace {

using Arrival = Parting::Arrival;

class HazardFinder {
public:
  HazardFinder(Function &kernel, ArrayRef<Stop> stops, BlockShape shape)
      : kernel(kernel), shape(shape), stops(stops), flow(kernel, stops), dominators(kernel),
        lastStores(kernel, stops), isHazard(stops.size(), !flow.isReducible()),
        masksMayDiffer(stops.size()) {
    for (const Stop &stop : stops)
      operations.push_back(stop.kind == Stop::Kind::Meeting ? operationOf(*stop.call)
                                                            : Intrinsic::not_intrinsic);
  }

  SmallVector<Hazard, 0> run() {
    while (followBranches()) {
    }
    isHazard |= masksMayDiffer;
    for (const auto [index, stop] : enumerate(stops))
      if (stop.kind == Stop::Kind::Call)
        isHazard.set(index);
    for (const Parting &parting : make_second_range(partings)) {
      findPairs(parting);
      findAwaitedWrites(parting);
    }
    for (unsigned known = 0; std::exchange(known, isHazard.count()) != isHazard.count();)
      for (const Parting &parting : make_second_range(partings))
        spreadToOtherSides(parting);

    SmallVector<Hazard, 0> hazards;
    for (const unsigned index : isHazard.set_bits())
      hazards.push_back({stops[index], masksMayDiffer[index]});
    return hazards;
  }

private:
  /// LLVM's analysis can miss that lanes leave a tangled loop at different times. So it is told of
  /// each such exit that the walks find. Returns whether there is a new one.
  bool followBranches() {
    const Uniformity uniformity(kernel, [&](const Value &value) {
      return exitConditions.contains(&value) ? InstructionUniformity::NeverUniform
                                             : knownUniformity(value, shape);
    });
    for (const auto [index, stop] : enumerate(stops))
      if (stop.kind == Stop::Kind::Meeting && !hasAgreedMask(*stop.call, uniformity, shape))
        masksMayDiffer.set(index);
    if (!flow.isReducible())
      return false;

    const BlockSet &branches = uniformity.divergentBranches();
    bool hasLearnt = false;
    for (const BasicBlock *branch : branches) {
      if (partings.contains(branch) || !dominators.isReachableFromEntry(branch))
        continue;
      Parting &parting = partings[branch] = flow.follow(*branch);
      erase_if(parting.arrivals, [&](auto &arrival) { return namesOnlyOwnSide(arrival, *branch); });
      for (const BasicBlock *exit : parting.loopExits)
        if (!branches.contains(exit))
          hasLearnt |= exitConditions.insert(exit->getTerminator()->getOperand(0)).second;
    }
    return hasLearnt;
  }

  /// Whether the members of the meeting were picked after the branch.
  bool namesOnlyOwnSide(const Arrival &arrival, const BasicBlock &branch) const {
    const Stop &stop = stops[arrival.stop];
    const Instruction *rollCall =
        stop.kind == Stop::Kind::Meeting ? rollCallOf(*stop.call) : nullptr;
    return rollCall && (!dominators.dominates(rollCall->getParent(), &branch) ||
                        (arrival.repeated && arrival.repeated->contains(rollCall->getParent())));
  }

  void findPairs(const Parting &parting) {
    // What a meeting pairs by: its constant mask, or for a matrix operation the very instruction.
    const auto keyOf = [&](const Arrival &arrival) -> const Value * {
      const CallInst &call = *stops[arrival.stop].call;
      if (meetingOf(call) == Meeting::WholeWarp)
        return &call;
      return dyn_cast<ConstantInt>(memberMask(call));
    };
    const auto meetings = make_filter_range(parting.arrivals, [&](const Arrival &arrival) {
      return stops[arrival.stop].kind == Stop::Kind::Meeting;
    });
    std::set<std::tuple<Parting::Label, Intrinsic::ID, const Value *>> offers;
    for (const Arrival &arrival : meetings)
      offers.emplace(arrival.label, operations[arrival.stop], keyOf(arrival));

    for (const Arrival &arrival : meetings) {
      const Value *own = keyOf(arrival);
      for (const auto &[label, operation, key] : offers)
        if (label != arrival.label && operation == operations[arrival.stop] &&
            (key == own || !key || !own))
          isHazard.set(arrival.stop);
    }
  }

  void findAwaitedWrites(const Parting &parting) {
    for (const Arrival &arrival : parting.arrivals) {
      const Stop &stop = stops[arrival.stop];
      for (const auto [index, write] : enumerate(parting.writes)) {
        if (isHazard[arrival.stop])
          break;
        const bool isMade = index < arrival.earlierWrites.size() && arrival.earlierWrites[index];
        if (write.label != arrival.label && !isMade &&
            (stop.kind == Stop::Kind::Wait || lastStores.matterAfter(*stop.call, *write.block)))
          isHazard.set(arrival.stop);
      }
    }
  }

  void spreadToOtherSides(const Parting &parting) {
    SmallSet<Parting::Label, 4> departing;
    for (const Arrival &arrival : parting.arrivals)
      if (isHazard[arrival.stop])
        departing.insert(arrival.label);
    for (const Arrival &arrival : parting.arrivals)
      if (departing.size() > departing.count(arrival.label))
        isHazard.set(arrival.stop);
  }

  Function &kernel;
  BlockShape shape;
  ArrayRef<Stop> stops;
  SmallVector<Intrinsic::ID> operations;
  const FlowOrder flow;
  const DominatorTree dominators;
  LastStores lastStores;

  SmallPtrSet<const Value *, 4> exitConditions;
  DenseMap<const BasicBlock *, Parting> partings;
  BitVector isHazard;
  BitVector masksMayDiffer;
};

} // namespace

SmallVector<Hazard, 0> findHazards(Function &kernel, const Calls &calls, BlockShape shape) {
  const SmallVector<Stop, 0> stops = findStops(kernel, calls);
  if (stops.empty())
    return {};
  return HazardFinder(kernel, stops, shape).run();
}

} // namespace vx
