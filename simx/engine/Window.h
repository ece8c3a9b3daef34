// A stretch of the address space that is contiguous in host memory too, so that one range check
// covers all the lanes of an access.
#pragma once

#include "simx/engine/Warp.h"

namespace vx::simx {

struct Window {
  uint64_t begin = 0;
  uint64_t size = 0;
  uint8_t *host = nullptr;

  /// Whether all addresses from `lowest` to `lowest + span` lie inside.
  bool covers(uint64_t lowest, uint64_t span) const {
    return span < size && lowest - begin < size - span;
  }
  uint8_t *hostOf(uint64_t address) const { return host + (address - begin); }
};

inline Window sharedWindow(const Warp &warp) {
  return {warp.sharedBase(), warp.grid->sharedBytes, warp.memory.shared};
}

/// The block's shared memory or the region that holds `address`, if the instruction may access it;
/// else an empty window.
inline Window findWindow(const Warp &warp, Op &op, uint64_t address, bool writes) {
  if (address - isa::kSharedWindowBase < isa::kSharedWindowBytes)
    return sharedWindow(warp);

  const std::span<const isa::Region> regions = warp.grid->regions;
  const isa::Region *region = op.regionHint < regions.size() ? &regions[op.regionHint] : nullptr;
  if (region == nullptr || address - region->address >= region->size) [[unlikely]] {
    region = warp.grid->findRegion(address);
    if (region == nullptr)
      return {};
    op.regionHint = region - regions.data();
  }
  return writes && !region->writable ? Window{}
                                     : Window{region->address, region->size, region->host};
}

inline bool isStackAddress(uint64_t address) {
  return address - isa::kStackWindowBase < isa::kStackTop - isa::kStackWindowBase;
}

} // namespace vx::simx
