// A lock for the warps of one core, which lies in global memory, where there are atomics. Its
// holder never waits for anything.

#include "runtime/device/Lanes.h"
#include "runtime/device/software/Software.h"

using namespace vx;
using namespace vx::device;

namespace {

/// For launches by upstream's rules, which run one at a time.
isa::TicketLock locksOfImage[isa::kCoreLocks];

VX_INLINE volatile isa::TicketLock &lockOfCore() {
  volatile isa::SoftwareState *state = softwareState();
  return (state ? state->locks : locksOfImage)[__vx_csr(Csr::CoreId) % isa::kCoreLocks];
}

} // namespace

extern "C" {

void __vx_pause() { pause(); }

/// Of those that are active and have the same key.
[[gnu::noinline]] uint64_t __vx_count_earlier_lanes(uint64_t key) {
  const uint32_t lanes = activeLanes();
  uint32_t peers = lanes;
  if (__vx_vote_any(readLane(key, lastLane(lanes)) != key)) {
#pragma unroll
    for (uint32_t lane = 0; lane < kWarpLanes - 1; ++lane)
      peers &= ~(uint32_t{readLane(key, lane) != key} << lane);
  }
  return __builtin_popcount(peers & ((1U << laneId()) - 1));
}

[[gnu::noinline]] void __vx_lock() {
  if (isFirstLane()) {
    volatile isa::TicketLock &lock = lockOfCore();
    const uint32_t ticket = __atomic_fetch_add(&lock.drawn, 1, __ATOMIC_RELAXED);
    while (readAfresh(&lock.served) != ticket)
      pause();
  }
}

[[gnu::noinline]] void __vx_unlock() {
  fence();
  if (isFirstLane())
    __atomic_fetch_add(&lockOfCore().served, 1, __ATOMIC_RELAXED);
}
}
