// The part of GlobalMemory that shows a device's kernels the memory of other devices.

#include "runtime/vortex/GlobalMemory.h"

namespace vx {

void GlobalMemory::setPeerAccess(const GlobalMemory &peer, bool isEnabled) {
  const std::lock_guard lock(mutex);
  std::erase(peers, &peer);
  if (isEnabled)
    peers.push_back(&peer);
  ++version;
}

void GlobalMemory::shareWithAll(const Block &block) {
  const std::lock_guard lock(mutex);
  blocksApart.setReach(block, Reach::AllDevices);
  ++version;
}

bool GlobalMemory::lacksPeerAccessTo(uint64_t address) const {
  const std::lock_guard lock(mutex);
  const auto holds = [&](GlobalMemory *other) {
    return other != this && (isa::findIn(other->devicePool.regions(), address) ||
                             other->blocksApart.findRegion(address, Reach::Peers));
  };
  return !findOnOthers(address) && std::ranges::any_of(space.members, holds);
}

bool GlobalMemory::isInAnyDevicePool(uint64_t address) const {
  const std::lock_guard lock(mutex);
  return std::ranges::any_of(space.members, [&](const GlobalMemory *member) {
    return address - member->devicePool.base() < member->devicePool.size();
  });
}

bool GlobalMemory::isAloneInUse() const {
  const std::lock_guard lock(mutex);
  return std::ranges::all_of(space.members, [this](const GlobalMemory *member) {
    return member == this || member->leakableBuffers == 0;
  });
}

Reach GlobalMemory::reachNeededFor(const GlobalMemory &owner) const {
  return std::ranges::count(peers, &owner) != 0 ? Reach::Peers : Reach::AllDevices;
}

std::vector<MemoryPool *> GlobalMemory::poolsWith(Reach reach) {
  std::vector<MemoryPool *> reached = pools();
  if (reach == Reach::AllDevices)
    std::erase(reached, &devicePool);
  return reached;
}

std::optional<isa::Region> GlobalMemory::findOnOthers(uint64_t address) const {
  for (GlobalMemory *other : space.members) {
    if (other == this)
      continue;
    const Reach needed = reachNeededFor(*other);
    for (MemoryPool *pool : other->poolsWith(needed))
      if (address - pool->base() < pool->size())
        return isa::findIn(pool->regions(), address);
    if (const std::optional<isa::Region> region = other->blocksApart.findRegion(address, needed))
      return region;
  }
  return std::nullopt;
}

void GlobalMemory::appendRegionsOfOthers(std::vector<isa::Region> &regions) const {
  for (GlobalMemory *other : space.members) {
    if (other == this)
      continue;
    const Reach needed = reachNeededFor(*other);
    for (MemoryPool *pool : other->poolsWith(needed))
      regions.insert(regions.end(), pool->regions().begin(), pool->regions().end());
    other->blocksApart.appendRegions(regions, needed);
  }
  // Ranges that were imported on two devices may share a page, which the lower one then keeps.
  std::ranges::sort(regions, {}, &isa::Region::address);
  uint64_t covered = 0;
  for (isa::Region &region : regions) {
    const uint64_t shared = std::min(region.size, covered - std::min(covered, region.address));
    covered = std::max(covered, region.address + region.size);
    region.address += shared;
    region.host += shared;
    region.size -= shared;
  }
  std::erase_if(regions, [](const isa::Region &region) { return region.size == 0; });
}

} // namespace vx
