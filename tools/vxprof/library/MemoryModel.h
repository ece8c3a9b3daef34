// What a warp's memory instruction costs, worked out from its addresses. The rules are those of the
// RTL's load/store unit, in rtl/lsu/, and give the same totals as its counters.
#pragma once

#include "isa/backend/Backend.h"
#include "isa/model/Lanes.h"
#include "tools/vxprof/Messages.h"
#include "tools/vxprof/library/SortedAddresses.h"

#include <optional>

namespace vx::prof {

using TrafficBySpace = std::array<Traffic, kSpaceCount>;

/// One warp's access.
struct Access {
  uint8_t bytes = 0; ///< For each lane.
  bool isAtomic = false;
  model::LaneMask mask = 0;
  const uint64_t *addresses = nullptr; ///< By lane.
  uint8_t vectorBytes = 0;             ///< See AccessFacts.
};

class MemoryModel {
public:
  static constexpr unsigned kLineBytes = isa::DeviceShape{}.cacheLineBytes;
  static constexpr unsigned kMaxBanks = SortedAddresses::kMaxBanks;

  MemoryModel() = default;
  /// `banks` is a power of two.
  MemoryModel(const isa::Launch &launch, unsigned banks);

  /// Adds an access to each space that any lane touches.
  void charge(const Access &access, TrafficBySpace &traffic) const;

  /// The space of all addresses from `first` to `last`, if they have one, and if the cost of an
  /// access there stays the same when it moves by whole lines.
  std::optional<Space> uniformSpace(uint64_t first, uint64_t last) const;
  /// That of the given lanes, which are all in `space`.
  Traffic costOf(const Access &access, Space space, model::LaneMask lanes) const;

private:
  struct Window {
    uint64_t begin = 0;
    uint64_t size = 0;
    Space space = Space::Global;

    bool contains(uint64_t address) const { return address - begin < size; }
  };

  Space spaceOf(uint64_t address) const;
  uint64_t interleaved(uint64_t stackAddress) const;

  unsigned banks = kMaxBanks;
  unsigned stackLog2 = 0;
  bool hasPrivateStacks = false;
  /// All that is not global.
  std::array<Window, 4> windows;
};

} // namespace vx::prof
