#include "runtime/vortex/BlocksApart.h"

#include "support/Ranges.h"

#include <algorithm>

namespace vx {
namespace {

/// Imported memory is visible in whole pages, as on a real GPU.
uint64_t unitOf(const Block &block) {
  return block.mappings ? BlocksApart::kRegionUnit : hostPageBytes();
}

uint64_t visibleEnd(const Block &block) {
  return roundUp(block.address + block.size, unitOf(block));
}

} // namespace

bool BlocksApart::overlaps(uint64_t address, uint64_t size) const {
  const auto next = byAddress.lower_bound(address + size);
  if (next == byAddress.begin())
    return false;
  const Block &last = std::prev(next)->second;
  return last.address + last.size > address;
}

std::optional<isa::Region> BlocksApart::findRegion(uint64_t address, Reach least) const {
  const uint64_t page = roundDown(address, hostPageBytes());
  auto entry = byAddress.lower_bound(page);
  if (entry != byAddress.begin())
    --entry;

  std::vector<isa::Region> regions;
  for (; entry != byAddress.end() && roundDown(entry->first, hostPageBytes()) <= page; ++entry) {
    regions.clear();
    if (entry->second.reach >= least)
      appendRegions(entry, regions);
    for (const isa::Region &region : regions)
      if (region.holds(address))
        return region;
  }
  return std::nullopt;
}

void BlocksApart::appendRegions(std::vector<isa::Region> &regions, Reach least) const {
  for (auto entry = byAddress.begin(); entry != byAddress.end(); ++entry)
    if (entry->second.reach >= least)
      appendRegions(entry, regions);
}

void BlocksApart::appendRegions(Map::const_iterator entry,
                                std::vector<isa::Region> &regions) const {
  const Block &block = entry->second;
  uint64_t begin = roundDown(block.address, unitOf(block));
  // Where two imported ranges share a page, the lower one keeps it.
  if (entry != byAddress.begin())
    begin = std::max(begin, visibleEnd(std::prev(entry)->second));

  const auto extendTo = [&](uint64_t end, bool isWritable) {
    if (begin < end)
      regions.push_back({begin, end - begin,
                         block.host + static_cast<int64_t>(begin - block.address), isWritable});
    begin = std::max(begin, end);
  };
  if (block.readOnlyBytes != 0)
    extendTo(roundUp(block.address + block.readOnlyBytes, unitOf(block)), false);
  extendTo(visibleEnd(block), true);
}

} // namespace vx
