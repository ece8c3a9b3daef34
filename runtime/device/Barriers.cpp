// Barriers and fences. Vortex's barrier counts warps, and has no reducing form.

#include "isa/backend/DeviceShape.h"
#include "runtime/device/Library.h"

using namespace vx;
using namespace vx::device;

namespace {

/// One count for each barrier, since parts of a block may reduce at different ones at once.
[[clang::loader_uninitialized]] Shared<uint32_t> votes[isa::DeviceShape{}.barriersPerBlock];

VX_INLINE uint64_t barrierOperand(uint32_t barrier) {
  return uint64_t{barrier} << 8 | __vx_csr(Csr::BlockSlot);
}

VX_INLINE uint64_t allWarps() { return __vx_csr(Csr::BlockWarps); }
VX_INLINE uint64_t warpsOf(uint32_t threads) { return (threads + kWarpLanes - 1) / kWarpLanes; }
VX_INLINE void meet(uint32_t barrier, uint64_t warps) { __vx_bar(barrierOperand(barrier), warps); }

/// Any warp may have exited, so all of them clear the count. The last meeting keeps the next
/// reduction from clearing it before every warp has read it.
VX_INLINE uint32_t countVotes(uint32_t barrier, uint64_t warps, bool vote) {
  auto *count = &votes[barrier];
  __atomic_store_n(count, 0, __ATOMIC_RELAXED);
  meet(barrier, warps);
  if (__vx_has_feature(isa::Feature::SharedAtomics)) {
    if (vote)
      __atomic_fetch_add(count, 1, __ATOMIC_RELAXED);
  } else {
    // In software, lanes that add to one word take turns.
    if (const uint32_t ayes = ballot(vote); ayes >> laneId() == 1)
      __atomic_fetch_add(count, __builtin_popcount(ayes), __ATOMIC_RELAXED);
  }
  meet(barrier, warps);
  const uint32_t total = __atomic_load_n(count, __ATOMIC_RELAXED);
  meet(barrier, warps);
  return total;
}

VX_INLINE void keepAccessesInOrder() { asm volatile("" ::: "memory"); }

} // namespace

#define VX_REDUCING_BARRIER(Result, name, vote, test)                                              \
  Result VX_NVVM(barrier_cta_red_##name##_all)(uint32_t barrier, bool condition) {                 \
    return countVotes(barrier, allWarps(), vote) test;                                             \
  }                                                                                                \
  Result VX_NVVM(barrier_cta_red_##name##_count)(uint32_t barrier, uint32_t threads,               \
                                                 bool condition) {                                 \
    return countVotes(barrier, warpsOf(threads), vote) test;                                       \
  }

// The compiler brings a warp's lanes to a barrier together, so the aligned forms are no different.
#define VX_BARRIERS(aligned)                                                                       \
  void VX_NVVM(barrier_cta_sync##aligned##_all)(uint32_t barrier) { meet(barrier, allWarps()); }   \
  void VX_NVVM(barrier_cta_sync##aligned##_count)(uint32_t barrier, uint32_t threads) {            \
    meet(barrier, warpsOf(threads));                                                               \
  }                                                                                                \
  void VX_NVVM(barrier_cta_arrive##aligned##_count)(uint32_t barrier, uint32_t threads) {          \
    __vx_bar_arrive(barrierOperand(barrier), warpsOf(threads));                                    \
  }                                                                                                \
  VX_REDUCING_BARRIER(uint32_t, popc##aligned, condition, )                                        \
  VX_REDUCING_BARRIER(bool, or ##aligned, condition, != 0)                                         \
  VX_REDUCING_BARRIER(bool, and##aligned, !condition, == 0)

extern "C" {

VX_BARRIERS()
VX_BARRIERS(_aligned)

/// The lanes of a warp run in step, and so do their accesses.
void VX_NVVM(bar_warp_sync)(uint32_t) { keepAccessesInOrder(); }

void VX_NVVM(membar_cta)() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
void VX_NVVM(membar_gl)() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
void VX_NVVM(fence_proxy_alias)() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
void VX_NVVM(membar_sys)() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }

/// PTX allows a sleep of no time at all, and the devices give every warp its turn anyway.
void VX_NVVM(nanosleep)(uint32_t) { keepAccessesInOrder(); }
}
