#include "simx/engine/Barriers.h"

#include <algorithm>
#include <utility>

namespace vx::simx {

void Barriers::reset(WarpSet warps) {
  used.clear();
  liveWarps = warps;
  retiredWarps = waitingWarps = 0;
}

void Barriers::addWarps(WarpSet warps) {
  liveWarps |= warps;
  retiredWarps &= ~warps;
}

void Barriers::retire(unsigned rank) {
  liveWarps &= ~(1U << rank);
  retiredWarps |= 1U << rank;
  for (Barrier &barrier : used)
    if (barrier.arrivals != 0)
      openIfComplete(barrier);
}

std::optional<WarpSet> Barriers::waitingOnlyAt(const BarrierRequest &request) const {
  const auto isSimple = [&](const Barrier &barrier) {
    const bool isUsual = barrier.slot == request.slot && barrier.number == request.number &&
                         barrier.count == request.operand;
    return (barrier.arrived | barrier.waiting) == 0 ||
           (isUsual && barrier.arrived == barrier.waiting &&
            std::cmp_equal(barrier.arrivals, std::popcount(barrier.waiting)));
  };
  const bool isWholeBlock = (liveWarps | retiredWarps) == lowBits(request.operand);
  return isWholeBlock && std::ranges::all_of(used, isSimple) ? std::optional(waitingWarps)
                                                             : std::nullopt;
}

void Barriers::catchUp(const BarrierRequest &request, WarpSet live, WarpSet waiting,
                       uint32_t openings) {
  retiredWarps |= liveWarps & ~live;
  liveWarps = live;
  waitingWarps = waiting;
  Barrier &barrier = find(request);
  barrier = {request.slot,
             request.number,
             request.operand,
             static_cast<uint32_t>(std::popcount(waiting)),
             waiting,
             waiting,
             barrier.phase != (openings % 2 != 0)};
}

Barriers::Barrier &Barriers::add(const BarrierRequest &request) {
  return used.emplace_back(Barrier{request.slot, request.number});
}

void Barriers::openIfComplete(Barrier &barrier) {
  // Retired warps count only once no live one is left to come. A barrier for part of the block
  // must not open because warps that have nothing to do with it have ended.
  const bool allLiveArrived = (liveWarps & ~barrier.arrived) == 0;
  const unsigned excused = allLiveArrived ? std::popcount(retiredWarps & ~barrier.arrived) : 0;
  if (barrier.arrivals + excused < barrier.count)
    return;
  waitingWarps &= ~barrier.waiting;
  barrier = {.slot = barrier.slot, .number = barrier.number, .phase = !barrier.phase};
}

} // namespace vx::simx
