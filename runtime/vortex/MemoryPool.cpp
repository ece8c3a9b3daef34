#include "runtime/vortex/MemoryPool.h"

#include "runtime/vortex/DeviceAddresses.h"
#include "runtime/vortex/Failure.h"
#include "support/Ranges.h"

#include <algorithm>
#include <utility>

namespace vx {
namespace {

constexpr uint64_t kSlabBytes = uint64_t{2} << 20;
/// Mapped on both sides of a buffer, so that luck with slab boundaries decides nothing.
constexpr uint64_t kMarginBytes = uint64_t{64} << 10;
constexpr uint64_t kSmallestPoolBytes = 16 * kSlabBytes;

} // namespace

MemoryPool::MemoryPool(uint64_t size, bool isHostVisible) {
  for (;; size /= 2) {
    size = roundDown(size, kSlabBytes);
    require(size >= kSmallestPoolBytes, VX_ERR_OUT_OF_HOST_MEMORY);
    // Where address space is limited, the rest of the program needs some too.
    if (!HostMapping(4 * size, HostMapping::Kind::Inaccessible))
      continue;
    backing = reserveDeviceAddresses(size, kSlabBytes);
    if (backing)
      break;
  }
  if (!isHostVisible) {
    addresses =
        std::exchange(backing, HostMapping(size, HostMapping::Kind::Inaccessible, kSlabBytes));
    require(bool(backing), VX_ERR_OUT_OF_HOST_MEMORY);
  }
  // The first and last slabs hold only margins.
  addGap(kSlabBytes, capacity());
}

uint64_t MemoryPool::capacity() const { return size() - 2 * kSlabBytes; }

std::optional<uint64_t> MemoryPool::allocate(uint64_t size) {
  const auto bestFit = gapsBySize.lower_bound({size, 0});
  if (bestFit == gapsBySize.end())
    return std::nullopt;
  const auto [gapSize, offset] = *bestFit;
  if (const uint64_t end = roundUp(offset + size + kMarginBytes, kSlabBytes);
      end > accessibleBytes) {
    if (!backing.makeAccessible(accessibleBytes, end - accessibleBytes))
      return std::nullopt;
    accessibleBytes = end;
  }

  removeGap(offset, gapSize);
  if (gapSize > size)
    addGap(offset + size, gapSize - size);
  countUsers(offset, size, +1);

  const uint64_t firstWholeSlab = roundUp(offset, kSlabBytes);
  const uint64_t wholeSlabsEnd = roundDown(offset + size, kSlabBytes);
  if (firstWholeSlab < wholeSlabsEnd)
    backing.preferHugePages(firstWholeSlab, wholeSlabsEnd - firstWholeSlab);
  return base() + offset;
}

void MemoryPool::release(uint64_t address, uint64_t size) {
  const uint64_t offset = address - base();
  countUsers(offset, size, -1);

  uint64_t gapBegin = offset;
  uint64_t gapEnd = offset + size;
  if (const auto next = gapSizes.find(gapEnd); next != gapSizes.end()) {
    gapEnd += next->second;
    removeGap(next->first, next->second);
  }
  if (auto previous = gapSizes.lower_bound(offset); previous != gapSizes.begin()) {
    --previous;
    if (previous->first + previous->second == offset) {
      gapBegin = previous->first;
      removeGap(previous->first, previous->second);
    }
  }
  addGap(gapBegin, gapEnd - gapBegin);

  // Of the pages that the buffer touched, those that no other buffer shares.
  const uint64_t page = hostPageBytes();
  const uint64_t begin = std::max(roundDown(offset, page), roundUp(gapBegin, page));
  const uint64_t end = std::min(roundUp(offset + size, page), roundDown(gapEnd, page));
  if (begin < end)
    discard(base() + begin, end - begin);
}

void MemoryPool::discard(uint64_t address, uint64_t size) {
  sharedPages.unshare(address - base(), size);
  backing.discard(address - base(), size);
}

const std::vector<isa::Region> &MemoryPool::regions() {
  if (knownRegions)
    return *knownRegions;
  std::vector<isa::Region> &regions = knownRegions.emplace();
  std::optional<uint64_t> previous;
  for (const auto &[slab, users] : slabUsers) {
    const uint64_t address = base() + slab * kSlabBytes;
    if (previous == slab - 1)
      regions.back().size += kSlabBytes;
    else
      regions.push_back({address, kSlabBytes, hostAddress(address), true});
    previous = slab;
  }
  return regions;
}

void MemoryPool::addGap(uint64_t offset, uint64_t size) {
  gapSizes.emplace(offset, size);
  gapsBySize.emplace(size, offset);
}

void MemoryPool::removeGap(uint64_t offset, uint64_t size) {
  gapSizes.erase(offset);
  gapsBySize.erase({size, offset});
}

void MemoryPool::countUsers(uint64_t offset, uint64_t size, int change) {
  const uint64_t end = divideUp(offset + size + kMarginBytes, kSlabBytes);
  for (uint64_t slab = (offset - kMarginBytes) / kSlabBytes; slab < end; ++slab) {
    const auto [entry, isNew] = slabUsers.try_emplace(slab, 0);
    entry->second += change;
    if (isNew || entry->second == 0) {
      ++changes;
      knownRegions.reset();
    }
    if (entry->second == 0)
      slabUsers.erase(entry);
  }
}

} // namespace vx
