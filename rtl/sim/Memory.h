// What lies behind the GPU's memory port during a launch: the host's regions, the stacks, and the
// table through which the hardware learns of the regions. It decides no faults; the RTL does.
#pragma once

#include "isa/backend/DeviceShape.h"
#include "isa/model/Mapping.h"

#include <array>
#include <span>
#include <vector>

namespace vx::rtl {

inline constexpr unsigned kLineBytes = isa::DeviceShape{}.cacheLineBytes;
inline constexpr unsigned kWordBytes = 8;

using Line = std::array<uint64_t, kLineBytes / kWordBytes>;

/// A sorted list of regions, addressed by lines. Outside them, reads give zeros and writes are
/// lost. Other threads may use the memory at the same time.
class Memory {
public:
  Memory() = default;
  explicit Memory(std::vector<isa::Region> regions);

  Line read(uint64_t address) const;
  /// Bit i of `strobes` says whether byte i is written.
  void write(uint64_t address, const Line &line, uint64_t strobes) const;
  /// The same within one word, unless those bytes no longer are as in `oldWord`.
  bool replace(uint64_t address, const Line &line, uint64_t strobes, uint64_t oldWord) const;

  std::span<const isa::Region> regions() const { return sorted; }

private:
  template <class Visitor> void forEachWord(uint64_t address, Visitor visit) const;

  std::vector<isa::Region> sorted;
};

/// Adds the device's own parts to a launch's regions. The stacks start as zeros.
class LaunchMemory {
public:
  LaunchMemory(std::span<const isa::Region> regions, uint64_t stackBytes);

  const Memory &memory() const { return all; }
  uint64_t tableAddress() const { return tableBase; }
  uint32_t tableEntries() const { return table.size(); }

private:
  /// As vx_region_walker.sv reads it.
  struct TableEntry {
    uint64_t firstAndWritable;
    uint64_t last;
  };

  std::vector<TableEntry> table;
  uint64_t tableBase = isa::kSharedWindowBase + isa::kSharedWindowBytes;
  model::Mapping stacks;
  Memory all;
};

} // namespace vx::rtl
