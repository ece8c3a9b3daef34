#include "isa/model/RegionCache.h"

namespace vx::model {

void RegionCache::beginLaunch(const isa::RegionMap &launchMap) {
  const uint64_t launchVersion = launchMap.version();
  if (map == &launchMap && version == launchVersion && version != 0)
    return;
  map = &launchMap;
  version = launchVersion;
  found.clear();
  byEnd.clear();
  likeliest.reset();
}

uint64_t RegionCache::likeliestAddress() {
  if (!likeliest)
    likeliest = std::ranges::max(map->all(), {}, &isa::Region::size).address;
  return *likeliest;
}

const isa::Region *RegionCache::add(uint64_t address) {
  const std::optional<isa::Region> answer = map->find(address);
  if (!answer)
    return nullptr;
  const isa::Region &region = found.emplace_back(*answer);
  const uint64_t end = region.address + region.size;

  // It may have grown over some that are known.
  auto known = byEnd.upper_bound(region.address);
  while (known != byEnd.end() && known->second->address < end)
    known = byEnd.erase(known);
  return byEnd[end] = &region;
}

} // namespace vx::model
