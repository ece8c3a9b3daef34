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

bool Barriers::arrive(const BarrierRequest &request, unsigned rank) {
  Barrier &barrier = find(request);
  const bool phase = barrier.phase;
  barrier.count = request.operand;
  barrier.arrived |= 1U << rank;
  ++barrier.arrivals;
  openIfComplete(barrier);
  return phase;
}

void Barriers::wait(const BarrierRequest &request, unsigned rank, bool phase) {
  Barrier &barrier = find(request);
  if (barrier.phase != phase)
    return;
  barrier.waiting |= 1U << rank;
  waitingWarps |= 1U << rank;
}

void Barriers::retire(unsigned rank) {
  liveWarps &= ~(1U << rank);
  retiredWarps |= 1U << rank;
  for (Barrier &barrier : used)
    if (barrier.arrivals != 0)
      openIfComplete(barrier);
}

Barriers::Barrier &Barriers::find(const BarrierRequest &request) {
  for (Barrier &barrier : used)
    if (barrier.slot == request.slot && barrier.number == request.number)
      return barrier;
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
