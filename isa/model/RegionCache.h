// The regions that one host thread has looked up, so that it seldom needs the map and its lock.
#pragma once

#include "isa/backend/RegionMap.h"

#include <deque>
#include <map>

namespace vx::model {

class RegionCache {
public:
  /// Keeps what it knows only if the map has not changed.
  void beginLaunch(const isa::RegionMap &launchMap);

  /// The region that holds the address, or null. It lasts until the next launch.
  const isa::Region *find(uint64_t address) {
    const auto next = byEnd.upper_bound(address);
    return next != byEnd.end() && next->second->holds(address) ? next->second : add(address);
  }

  /// That of the largest region, which takes a look at all of them.
  uint64_t likeliestAddress();

private:
  const isa::Region *add(uint64_t address);

  const isa::RegionMap *map = nullptr;
  uint64_t version = 0;
  std::deque<isa::Region> found;
  std::map<uint64_t, const isa::Region *> byEnd; ///< None overlap.
  std::optional<uint64_t> likeliest;
};

} // namespace vx::model
