#include "rtl/sim/DeviceMemory.h"

#include <utility>

namespace vx::rtl {
namespace {

// The upper half of the device's memory has places for tables, which are used in turn. The caches
// have forgotten a table long before its place comes round again.
constexpr uint64_t kTablesBase = kDeviceMemoryBase + kDeviceMemoryBase / 2;
constexpr uint64_t kTableSpacing = uint64_t{1} << 30;
constexpr uint64_t kTablePlaces = kDeviceMemoryBase / 2 / kTableSpacing;

/// As vx_region_walker.sv reads it.
std::vector<Line> tableOf(std::span<const isa::Region> regions) {
  constexpr size_t kEntriesPerLine = std::tuple_size_v<Line> / 2;
  std::vector<Line> lines(regions.size() / kEntriesPerLine + 1);
  for (size_t index = 0; index < regions.size(); ++index) {
    const isa::Region &region = regions[index];
    uint64_t *entry = &lines[index / kEntriesPerLine][index % kEntriesPerLine * 2];
    entry[0] = region.address | (region.writable ? 1 : 0);
    entry[1] = region.address + region.size - 1;
  }
  return lines;
}

} // namespace

void DeviceMemory::use(const isa::RegionMap &launchMap) {
  if (std::exchange(map, &launchMap) != &launchMap || version == 0)
    rebuild();
  follow();
}

void DeviceMemory::follow() {
  if (map->version() != version)
    rebuild();
}

void DeviceMemory::rebuild() {
  // In this order, a change meanwhile is noticed next time.
  version = map->version();
  global = Memory(map->all());
  newestTable = kTablesBase + tableCount++ % kTablePlaces * kTableSpacing;
  tables[newestTable] = tableOf(global.regions());
}

void DeviceMemory::dropOldTablesBut(uint64_t address) {
  std::erase_if(tables, [&](const auto &table) {
    return table.first != address && table.first != newestTable;
  });
}

Line DeviceMemory::read(uint64_t address) {
  if (address >= kTablesBase)
    return tables.at(address - address % kTableSpacing).at(address % kTableSpacing / kLineBytes);
  if (address >= kDeviceMemoryBase) {
    const auto found = stacks.find(address);
    return found != stacks.end() ? found->second : Line{};
  }
  const Line line = global.read(address);
  follow();
  return line;
}

bool DeviceMemory::write(uint64_t address, const MarkedLine &line, const MarkedLine &expected) {
  if (address < kDeviceMemoryBase)
    return global.write(address, line, expected);
  mergeBytes(stacks[address], line.data, line.strobes);
  return true;
}

} // namespace vx::rtl
