#include "runtime/vortex/GlobalMemory.h"

#include "runtime/vortex/Failure.h"
#include "support/Ranges.h"

#include <algorithm>

#include <sys/mman.h>

namespace vx {
namespace {

/// Four times the quota, so that fragmentation hardly ever refuses what the quota allows.
constexpr uint64_t kDevicePoolBytes = 4 * isa::kGlobalMemoryBytes;
constexpr uint64_t kHostPoolBytes = uint64_t{64} << 30;
constexpr uint64_t kAddressLimit = uint64_t{1} << isa::kAddressBits;
constexpr uint64_t kRegionUnit = 8;

bool overlap(uint64_t begin, uint64_t end, uint64_t otherBegin, uint64_t otherEnd) {
  return begin < otherEnd && otherBegin < end;
}

void appendRegions(const Block &block, std::vector<isa::Region> &regions) {
  // Imported memory is visible in whole pages, as on a real GPU.
  const uint64_t unit = block.mappings ? kRegionUnit : hostPageBytes();
  const uint64_t begin = roundDown(block.address, unit);
  const uint64_t end = roundUp(block.address + block.size, unit);
  const uint64_t writable =
      block.readOnlyBytes ? roundUp(block.address + block.readOnlyBytes, unit) : begin;
  uint8_t *host = block.host - (block.address - begin);
  if (begin < writable)
    regions.push_back({begin, writable - begin, host, false});
  if (writable < end)
    regions.push_back({writable, end - writable, host + (writable - begin), true});
}

/// Sorts the regions. Where two imported ranges share a page, the earlier one keeps it.
void sortAndClip(std::vector<isa::Region> &regions) {
  std::ranges::sort(regions, {}, &isa::Region::address);
  uint64_t covered = 0;
  for (isa::Region &region : regions) {
    const uint64_t end = region.address + region.size;
    const uint64_t clipped = std::clamp(covered, region.address, end) - region.address;
    region.address += clipped;
    region.host += clipped;
    region.size -= clipped;
    covered = std::max(covered, end);
  }
  std::erase_if(regions, [](const isa::Region &region) { return region.size == 0; });
}

} // namespace

GlobalMemory::GlobalMemory(isa::Tool *tool)
    : tool(tool), devicePool(kDevicePoolBytes, false), io(isa::kIoEnd, HostMapping::Kind::Private) {
  require(bool(io), VX_ERR_OUT_OF_HOST_MEMORY);
}

Block GlobalMemory::allocate(uint64_t size) {
  const std::lock_guard lock(mutex);
  requireQuota(size);
  return allocateFrom(devicePool, size, true);
}

Block GlobalMemory::allocateOnHost(uint64_t size) {
  const std::lock_guard lock(mutex);
  require(size <= kHostPoolBytes, VX_ERR_OUT_OF_DEVICE_MEMORY);
  if (!hostPool)
    hostPool.emplace(kHostPoolBytes, true);
  return allocateFrom(*hostPool, size, false);
}

Block GlobalMemory::allocateFrom(MemoryPool &pool, uint64_t size, bool countsAgainstQuota) {
  const uint64_t rounded = roundUp(size, MemoryPool::kAlignment);
  GuardedPool *guarded = guardsOf(pool);
  const std::optional<uint64_t> address =
      guarded ? guarded->allocate(rounded) : pool.allocate(rounded);
  if (!address)
    throw Failure{VX_ERR_OUT_OF_DEVICE_MEMORY};
  const uint64_t quotaBytes = countsAgainstQuota ? rounded : 0;
  used += quotaBytes;
  return {*address, size, pool.hostAddress(*address), 0, quotaBytes, &pool};
}

GuardedPool *GlobalMemory::guardsOf(MemoryPool &pool) {
  if (!tool || !tool->wantsGuards())
    return nullptr;
  return &guardedPools.try_emplace(&pool, pool).first->second;
}

Block GlobalMemory::allocateApart(const Layout &layout) {
  const std::lock_guard lock(mutex);
  const uint64_t quotaBytes = layout.countsAgainstQuota ? layout.size : 0;
  requireQuota(quotaBytes);
  auto mappings = std::make_shared<BlockMappings>();
  mappings->addresses = {layout.size, HostMapping::Kind::Inaccessible, layout.alignment};
  mappings->backing = {layout.size, layout.kind};
  require(mappings->addresses && mappings->backing, VX_ERR_OUT_OF_DEVICE_MEMORY);
  return addApart({mappings->addresses.address(), layout.size, mappings->backing.data(),
                   layout.readOnlyBytes, quotaBytes, nullptr, mappings});
}

Block GlobalMemory::reserve(uint64_t address, uint64_t size) {
  require(fitsWithin(address, size, kAddressLimit));
  if (address >= isa::kIoBase && address + size <= isa::kIoEnd)
    return {address, size, ioPage() + address};

  const std::lock_guard lock(mutex);
  const uint64_t begin = roundDown(address, kRegionUnit);
  require(isUnused(begin, roundUp(address + size, kRegionUnit) - begin));
  requireQuota(size);
  const uint64_t offsetInPage = address % hostPageBytes();
  auto mappings = std::make_shared<BlockMappings>();
  mappings->backing = {offsetInPage + size, HostMapping::Kind::Private};
  require(bool(mappings->backing), VX_ERR_OUT_OF_DEVICE_MEMORY);
  return addApart(
      {address, size, mappings->backing.data() + offsetInPage, 0, size, nullptr, mappings});
}

Block GlobalMemory::import(void *host, uint64_t size, bool isWritable) {
  const auto address = reinterpret_cast<uint64_t>(host);
  require(fitsWithin(address, size, kAddressLimit));
  // msync does nothing to private memory, but fails unless all of it is mapped.
  const uint64_t firstPage = roundDown(address, hostPageBytes());
  require(msync(reinterpret_cast<void *>(firstPage), address + size - firstPage, MS_ASYNC) == 0);

  const std::lock_guard lock(mutex);
  require(isUnused(address, size));
  return addApart({address, size, static_cast<uint8_t *>(host), isWritable ? 0 : size});
}

Block GlobalMemory::addApart(const Block &block) {
  blocksApart.emplace(block.address, block);
  used += block.quotaBytes;
  snapshots[0] = snapshots[1] = nullptr;
  if (block.readOnlyBytes > 0)
    noteCodeChanged();
  return block;
}

void GlobalMemory::release(const Block &block) {
  const std::lock_guard lock(mutex);
  used -= block.quotaBytes;
  if (block.pool) {
    if (GuardedPool *guarded = guardsOf(*block.pool))
      guarded->release(block.address);
    else
      block.pool->release(block.address, roundUp(block.size, MemoryPool::kAlignment));
    return;
  }
  blocksApart.erase(block.address);
  snapshots[0] = snapshots[1] = nullptr;
  if (block.readOnlyBytes > 0)
    noteCodeChanged();
}

void GlobalMemory::requireQuota(uint64_t bytes) const {
  require(fitsWithin(used, bytes, isa::kGlobalMemoryBytes), VX_ERR_OUT_OF_DEVICE_MEMORY);
}

bool GlobalMemory::isUnused(uint64_t address, uint64_t size) const {
  const uint64_t end = address + size;
  const auto isInPool = [&](const MemoryPool &pool) {
    return overlap(address, end, pool.base(), pool.base() + pool.size());
  };
  if (address < isa::kIoEnd || isInPool(devicePool) || (hostPool && isInPool(*hostPool)) ||
      overlap(address, end, isa::kStackWindowBase,
              isa::kSharedWindowBase + isa::kSharedWindowBytes))
    return false;

  const auto next = blocksApart.lower_bound(end);
  if (next == blocksApart.begin())
    return true;
  const Block &last = std::prev(next)->second;
  return last.address + last.size <= address;
}

std::shared_ptr<const MemorySnapshot> GlobalMemory::snapshot(bool withIoPage) {
  const std::lock_guard lock(mutex);
  const bool hostPoolChanged = hostPool && hostPool->takeChanged();
  if (devicePool.takeChanged() || hostPoolChanged)
    snapshots[0] = snapshots[1] = nullptr;
  if (!snapshots[withIoPage])
    snapshots[withIoPage] = makeSnapshot(withIoPage);
  return snapshots[withIoPage];
}

std::shared_ptr<const MemorySnapshot> GlobalMemory::makeSnapshot(bool withIoPage) const {
  auto result = std::make_shared<MemorySnapshot>();
  if (withIoPage)
    result->regions.push_back(
        {isa::kIoBase, isa::kIoEnd - isa::kIoBase, ioPage() + isa::kIoBase, true});
  devicePool.appendRegions(result->regions);
  if (hostPool)
    hostPool->appendRegions(result->regions);
  for (const auto &[address, block] : blocksApart) {
    appendRegions(block, result->regions);
    result->mappings.push_back(block.mappings);
  }
  sortAndClip(result->regions);
  return result;
}

} // namespace vx
