// What the software forms share. passes/software/ makes the calls to them.
//
// They are linked last, so they may use nothing that itself needs a software form. All active lanes
// run them with the same values, and act as one.
#pragma once

#include "isa/image/SoftwareState.h"
#include "runtime/device/Launch.h"

extern "C" {
/// Between these two, no other warp of the core has the lock.
void __vx_lock();
void __vx_unlock();
}

namespace vx::device {

/// Null under upstream's rules, where a launch has no descriptor.
VX_INLINE volatile isa::SoftwareState *softwareState() {
  const uint64_t address = __vx_csr(Csr::Mscratch) - isa::kSoftwareStateDistance;
  return __vx_has_descriptors ? reinterpret_cast<isa::SoftwareState *>(address) : nullptr;
}

VX_INLINE bool isFirstLane() { return (activeLanes() & ((1U << laneId()) - 1)) == 0; }

/// Unlike a load, this never finds a stale line in the core's own cache.
template <class T> VX_INLINE T readAfresh(volatile T *address) {
  return __atomic_fetch_or(address, 0, __ATOMIC_RELAXED);
}

VX_INLINE void fence() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }

/// For each round of a loop that waits; passes/software/Waits.cpp says why. A barrier for one warp
/// opens at once, but like any other it first lets the core's accesses drain.
VX_INLINE void pause() {
  constexpr uint64_t kSpareBarrier = 1 << 8;
  __vx_bar(kSpareBarrier | __vx_csr(Csr::BlockSlot), 1);
}

VX_INLINE bool hasAnyThreadTrapped() {
  volatile isa::SoftwareState *state = softwareState();
  return __vx_vote_any(state && isFirstLane() && readAfresh(&state->trap.isTaken) != 0);
}

} // namespace vx::device
