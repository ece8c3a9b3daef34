// cp.async and mbarrier, for inline PTX and as NVVM's intrinsics.
//
// Vortex has no copy engine, so a copy is complete when the instruction is. An mbarrier is one
// double word: the phase in the top bit, then the expected count, and the pending count in the low
// word. Whoever brings that to zero refills it and flips the phase with one addition. Nobody can
// arrive in between, since the old phase is complete and the new one has not begun.

#include "runtime/device/ptx/Ptx.h"

using namespace vx::device;

namespace {

constexpr int kExpectedShift = 32;
constexpr uint64_t kPhase = uint64_t{1} << 63;

/// A vector, so that the compiler checks its alignment as a whole.
using DoubleWords = uint64_t __attribute__((vector_size(16)));

/// Copies the unit, or writes zeros and reads nothing, as at the edge of a tile.
template <class T> VX_INLINE void copyUnit(void *to, const void *from, bool reads) {
  storeAt(to, 0, reads ? loadAt<T>(from, 0) : T{});
}

/// What lies past the source's bytes becomes zero.
[[gnu::noinline]] __attribute__((no_builtin)) void copyPart(void *to, const void *from,
                                                            uint32_t bytes, uint32_t sourceBytes) {
  // Bytes could come from anywhere, but a GPU would copy the wrong ones.
  if (reinterpret_cast<uint64_t>(from) % bytes != 0)
    (void)*static_cast<const volatile uint16_t *>(requireAlignment(from, bytes));
  for (uint32_t i = 0; i < bytes / sizeof(uint32_t); ++i)
    storeAt(requireAlignment(to, bytes), i, uint32_t{0});
  for (uint32_t i = 0; i < min(sourceBytes, bytes); ++i)
    storeAt(to, i, loadAt<uint8_t>(from, i));
}

VX_INLINE void copy(void *to, const void *from, uint32_t bytes, uint32_t sourceBytes) {
  const bool reads = sourceBytes != 0;
  if (reads && sourceBytes != bytes)
    copyPart(to, from, bytes, sourceBytes);
  else if (bytes == sizeof(uint32_t))
    copyUnit<uint32_t>(to, from, reads);
  else if (bytes == sizeof(uint64_t))
    copyUnit<uint64_t>(to, from, reads);
  else
    copyUnit<DoubleWords>(to, from, reads);
}

VX_INLINE void initialize(uint64_t *barrier, uint64_t count) {
  __atomic_store_n(barrier, count << kExpectedShift | count, __ATOMIC_RELAXED);
}

/// Returns the state before the arrival.
VX_INLINE uint64_t arrive(uint64_t *barrier, uint64_t count, bool drops) {
  const uint64_t change = drops ? count << kExpectedShift | count : count;
  const uint64_t state = __atomic_fetch_sub(barrier, change, __ATOMIC_ACQ_REL);
  if (static_cast<uint32_t>(state) == count) {
    const uint64_t expected = ((state - change) & ~kPhase) >> kExpectedShift;
    __atomic_fetch_add(barrier, kPhase + expected, __ATOMIC_RELEASE);
  }
  return state;
}

VX_INLINE bool hasCompleted(uint64_t *barrier, uint64_t state) {
  return ((__atomic_load_n(barrier, __ATOMIC_ACQUIRE) ^ state) & kPhase) != 0;
}

} // namespace

VX_PTX(void, cp_async)(void *to, const void *from, uint32_t bytes, uint32_t sourceBytes,
                       Modifiers) {
  copy(to, from, bytes, sourceBytes);
}

VX_PTX(void, mbarrier_init)(uint64_t *barrier, uint32_t count, Modifiers) {
  initialize(barrier, count);
}
VX_PTX(uint64_t, mbarrier_arrive)(uint64_t *barrier, uint32_t count, Modifiers) {
  return arrive(barrier, count, false);
}
VX_PTX(uint64_t, mbarrier_arrive_drop)(uint64_t *barrier, uint32_t count, Modifiers) {
  return arrive(barrier, count, true);
}
VX_PTX(bool, mbarrier_test_wait)(uint64_t *barrier, uint64_t state, Modifiers) {
  return hasCompleted(barrier, state);
}
VX_PTX(bool, mbarrier_test_parity)(uint64_t *barrier, uint32_t parity, Modifiers) {
  return hasCompleted(barrier, parity * kPhase);
}
VX_PTX(uint32_t, mbarrier_pending_count)(uint64_t state, Modifiers) { return state; }

#define VX_COPY(cache, bytes)                                                                      \
  void VX_NVVM(cp_async_##cache##_shared_global_##bytes)(void *to, const void *from) {             \
    copy(to, from, bytes, bytes);                                                                  \
  }                                                                                                \
  void VX_NVVM(cp_async_##cache##_shared_global_##bytes##_s)(void *to, const void *from,           \
                                                             uint32_t sourceBytes) {               \
    copy(to, from, bytes, sourceBytes);                                                            \
  }

#define VX_ARRIVALS(name, space, drops)                                                            \
  uint64_t VX_NVVM(mbarrier_##name##space)(uint64_t *barrier) {                                    \
    return arrive(barrier, 1, drops);                                                              \
  }                                                                                                \
  uint64_t VX_NVVM(mbarrier_##name##_noComplete##space)(uint64_t *barrier, uint32_t count) {       \
    return arrive(barrier, count, drops);                                                          \
  }

#define VX_MBARRIER(space)                                                                         \
  VX_ARRIVALS(arrive, space, false)                                                                \
  VX_ARRIVALS(arrive_drop, space, true)                                                            \
  void VX_NVVM(mbarrier_init##space)(uint64_t *barrier, uint32_t count) {                          \
    initialize(barrier, count);                                                                    \
  }                                                                                                \
  void VX_NVVM(mbarrier_inval##space)(uint64_t *) {}                                               \
  bool VX_NVVM(mbarrier_test_wait##space)(uint64_t *barrier, uint64_t state) {                     \
    return hasCompleted(barrier, state);                                                           \
  }                                                                                                \
  void VX_NVVM(cp_async_mbarrier_arrive##space)(uint64_t *) {}                                     \
  void VX_NVVM(cp_async_mbarrier_arrive_noinc##space)(uint64_t *barrier) {                         \
    arrive(barrier, 1, false);                                                                     \
  }

extern "C" {

VX_COPY(ca, 4)
VX_COPY(ca, 8)
VX_COPY(ca, 16)
VX_COPY(cg, 16)
void VX_NVVM(cp_async_commit_group)() {}
void VX_NVVM(cp_async_wait_group)(uint32_t) {}
void VX_NVVM(cp_async_wait_all)() {}

VX_MBARRIER()
VX_MBARRIER(_shared)
uint32_t VX_NVVM(mbarrier_pending_count)(uint64_t state) { return state; }
}
