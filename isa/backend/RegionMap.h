// Which addresses of global memory exist. The host may add and remove regions while kernels run,
// and may read and write their bytes.
#pragma once

#include "isa/backend/MemoryMap.h"

#include <algorithm>
#include <optional>
#include <vector>

namespace vx::isa {

/// Any thread may ask. A region that a launch has found stays valid until that launch ends, though
/// a later answer may give the same addresses as part of a larger or a smaller one.
class RegionMap {
public:
  virtual std::optional<Region> find(uint64_t address) const = 0;
  /// Sorted by address. This takes time for each region.
  virtual std::vector<Region> all() const = 0;
  /// Quick to read. It changes with the regions, before the program can know of a new one. If it
  /// is 0, nothing may be kept from one launch to the next.
  virtual uint64_t version() const = 0;

protected:
  ~RegionMap() = default;
};

inline std::optional<Region> findIn(const std::vector<Region> &sorted, uint64_t address) {
  const auto after = std::ranges::upper_bound(sorted, address, {}, &Region::address);
  if (after == sorted.begin() || !std::prev(after)->holds(address))
    return std::nullopt;
  return *std::prev(after);
}

/// Regions that stay as they are during a launch.
class FixedRegions final : public RegionMap {
public:
  /// They must be sorted by address.
  explicit FixedRegions(std::vector<Region> regions = {}) : regions(std::move(regions)) {}

  std::optional<Region> find(uint64_t address) const override { return findIn(regions, address); }
  std::vector<Region> all() const override { return regions; }
  uint64_t version() const override { return 0; }

private:
  std::vector<Region> regions;
};

} // namespace vx::isa
