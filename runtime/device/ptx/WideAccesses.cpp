// Volatile and ordered accesses of 16 bytes, which must not be seen half done. Vortex has no access
// that wide. So a store counts its start and its end, and a load tries again if any store that
// shares its counters was under way. Stores never wait, so lanes cannot hold each other up.

#include "runtime/device/ptx/Ptx.h"

using namespace vx::device;

namespace {

using Wide = unsigned __int128;

struct StoreCounts {
  uint32_t started;
  uint32_t ended;
};

constexpr uint64_t kCountSets = 64;
StoreCounts storeCounts[kCountSets];

VX_INLINE StoreCounts &countsFor(const uint64_t *halves) {
  return storeCounts[reinterpret_cast<uint64_t>(halves) / sizeof(Wide) % kCountSets];
}

} // namespace

VX_PTX(void, store_whole)(uint64_t *halves, Wide value, Modifiers) {
  halves = requireAlignment(halves, sizeof(Wide));
  StoreCounts &counts = countsFor(halves);
  __atomic_fetch_add(&counts.started, 1, __ATOMIC_ACQ_REL);
  __atomic_store_n(&halves[0], static_cast<uint64_t>(value), __ATOMIC_RELAXED);
  __atomic_store_n(&halves[1], static_cast<uint64_t>(value >> 64), __ATOMIC_RELAXED);
  __atomic_fetch_add(&counts.ended, 1, __ATOMIC_RELEASE);
}

VX_PTX(Wide, load_whole)(const uint64_t *halves, Modifiers) {
  halves = requireAlignment(halves, sizeof(Wide));
  const StoreCounts &counts = countsFor(halves);
  while (true) {
    const uint32_t ended = __atomic_load_n(&counts.ended, __ATOMIC_ACQUIRE);
    const uint64_t low = __atomic_load_n(&halves[0], __ATOMIC_ACQUIRE);
    const uint64_t high = __atomic_load_n(&halves[1], __ATOMIC_ACQUIRE);
    if (__atomic_load_n(&counts.started, __ATOMIC_RELAXED) == ended)
      return Wide{high} << 64 | low;
  }
}
