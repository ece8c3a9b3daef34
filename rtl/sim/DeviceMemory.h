// What lies behind the GPU's memory port: the host's regions and, above every address that a
// program can use, the stacks and the tables through which the hardware learns of the regions. It
// decides no faults; the RTL does.
#pragma once

#include "isa/backend/RegionMap.h"
#include "rtl/sim/Memory.h"

#include <map>
#include <unordered_map>

namespace vx::rtl {

/// As in vx_memory_pkg.sv.
inline constexpr uint64_t kDeviceMemoryBase = uint64_t{1} << isa::kAddressBits;

class DeviceMemory {
public:
  /// Before each launch. The map must last while any launch runs.
  void use(const isa::RegionMap &launchMap);
  /// Makes a new table if the map has changed.
  void follow();
  /// They read as zeros again.
  void clearStacks() { stacks = decltype(stacks)(); }

  /// Follows the map afterwards, since the line may point to a new region.
  Line read(uint64_t address);
  /// As in Memory.
  [[nodiscard]] bool write(uint64_t address, const MarkedLine &line, const MarkedLine &expected);

  const Memory &regions() const { return global; }

  /// Each table has an address of its own, so no cache holds lines of an earlier one there.
  uint64_t tableAddress() const { return newestTable; }
  uint32_t tableEntries() const { return global.regions().size(); }
  void dropOldTablesBut(uint64_t address);

private:
  void rebuild();

  const isa::RegionMap *map = nullptr;
  uint64_t version = 0;
  Memory global;
  std::map<uint64_t, std::vector<Line>> tables;
  uint64_t tableCount = 0;
  uint64_t newestTable = 0;
  /// The lines that have been written, of the gigabytes that the hardware sets aside.
  std::unordered_map<uint64_t, Line> stacks;
};

} // namespace vx::rtl
