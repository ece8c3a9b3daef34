#include "simx/engine/Barriers.h"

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
