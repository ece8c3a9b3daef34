#include "runtime/vortex/GlobalMemory.h"

#include "runtime/vortex/BackendLoader.h"
#include "runtime/vortex/DeviceAddresses.h"
#include "runtime/vortex/VirtualMemory.h"
#include "support/Messages.h"
#include "support/Ranges.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <cstring>

#include <sys/mman.h>

namespace vx {
namespace {

constexpr uint64_t kHostPoolBytes = uint64_t{64} << 30;
constexpr uint64_t kAddressLimit = uint64_t{1} << isa::kAddressBits;
constexpr uint64_t kRegionUnit = BlocksApart::kRegionUnit;

uint64_t readQuota() {
  constexpr unsigned kMostGibibytes = 256;
  const char *setting = std::getenv("VORTEX_MEMORY_GIB");
  if (!setting || !*setting)
    return isa::kGlobalMemoryBytes;
  unsigned gibibytes = 0;
  const char *rest = std::from_chars(setting, setting + std::strlen(setting), gibibytes).ptr;
  if (*rest || gibibytes < 1 || gibibytes > kMostGibibytes) {
    reportError("VORTEX_MEMORY_GIB is '%s', but must be a number from 1 to %u", setting,
                kMostGibibytes);
    throw Failure{VX_ERR_DEVICE_LOST};
  }
  return uint64_t{gibibytes} << 30;
}

uint64_t quota() {
  static const uint64_t bytes = readQuota();
  return bytes;
}

// A discrete device's few addresses are divided: what the two pools leave is for blocks apart.
uint64_t devicePoolBytes() {
  // Four times the quota, so that fragmentation hardly ever refuses what the quota allows.
  const uint64_t ample = 4 * quota();
  return discreteDevice() ? discreteWindow().size() / 8 * 5 : ample;
}
uint64_t hostPoolBytes() { return discreteDevice() ? discreteWindow().size() / 4 : kHostPoolBytes; }

bool overlap(uint64_t begin, uint64_t end, uint64_t otherBegin, uint64_t otherEnd) {
  return begin < otherEnd && otherBegin < end;
}

} // namespace

GlobalMemory::GlobalMemory(AddressSpace &space, isa::Tool *tool)
    : tool(tool), space(space), devicePool(devicePoolBytes(), false),
      io(isa::kIoEnd, HostMapping::Kind::Private) {
  require(bool(io), VX_ERR_OUT_OF_HOST_MEMORY);
  const std::lock_guard lock(mutex);
  space.members.push_back(this);
}

Block GlobalMemory::allocate(uint64_t size) {
  const std::lock_guard lock(mutex);
  requireQuota(size);
  return allocateFrom(devicePool, size, true);
}

Block GlobalMemory::allocateOnHost(uint64_t size) {
  const std::lock_guard lock(mutex);
  require(size <= hostPoolBytes(), VX_ERR_OUT_OF_DEVICE_MEMORY);
  if (!hostPool)
    hostPool.emplace(hostPoolBytes(), true);
  return allocateFrom(*hostPool, size, false);
}

Block GlobalMemory::allocateFrom(MemoryPool &pool, uint64_t size, bool countsAgainstQuota) {
  const uint64_t rounded = roundUp(size, MemoryPool::kAlignment);
  const uint64_t poolVersion = pool.version();
  GuardedPool *guarded = guardsOf(pool);
  const std::optional<uint64_t> address =
      guarded ? guarded->allocate(rounded) : pool.allocate(rounded);
  version += pool.version() - poolVersion;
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
  if (layout.wishedAddress != 0)
    mappings->addresses = HostMapping::reserveAt(layout.wishedAddress, layout.size);
  if (!mappings->addresses)
    mappings->addresses = reserveDeviceAddresses(layout.size, layout.alignment);
  mappings->backing = layout.file < 0 ? HostMapping(layout.size, layout.kind)
                                      : HostMapping::ofFile(layout.file, 0, layout.size);
  require(mappings->addresses && mappings->backing, VX_ERR_OUT_OF_DEVICE_MEMORY);
  return addApart({mappings->addresses.address(), layout.size, mappings->backing.data(),
                   layout.readOnlyBytes, quotaBytes, nullptr, mappings, Reach::Peers});
}

Block GlobalMemory::reserve(uint64_t address, uint64_t size) {
  require(fitsWithin(address, size, kAddressLimit));
  if (address >= isa::kIoBase && address + size <= isa::kIoEnd)
    return {address, size, ioPage() + address};

  const std::lock_guard lock(mutex);
  const uint64_t begin = roundDown(address, kRegionUnit);
  require(isUnused(begin, roundUp(address + size, kRegionUnit) - begin));
  if (const DiscreteDevice *device = discreteDevice())
    require(address + size <= device->addressLimit() &&
            !overlap(address, address + size, discreteWindow().begin, discreteWindow().end));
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

  Block block{.address = address,
              .size = size,
              .host = static_cast<uint8_t *>(host),
              .readOnlyBytes = isWritable ? 0 : size,
              .reach = Reach::AllDevices};
  const std::lock_guard lock(mutex);
  require(isUnused(address, size));
  if (discreteDevice()) {
    block.mappings = std::make_shared<BlockMappings>();
    block.mappings->addresses = reserveDeviceAddresses(address + size - firstPage);
    require(bool(block.mappings->addresses), VX_ERR_OUT_OF_DEVICE_MEMORY);
    block.address = block.mappings->addresses.address() + (address - firstPage);
  }
  return addApart(block);
}

Block GlobalMemory::openFile(int file, uint64_t offset, uint64_t size) {
  require(offset % kRegionUnit == 0 && fitsWithin(offset, size, kAddressLimit));
  const uint64_t offsetInPage = offset % hostPageBytes();
  auto mappings = std::make_shared<BlockMappings>();
  mappings->addresses = reserveDeviceAddresses(offsetInPage + size);
  mappings->backing = HostMapping::ofFile(file, offset - offsetInPage, offsetInPage + size);
  require(mappings->addresses && mappings->backing);
  const std::lock_guard lock(mutex);
  return addApart({mappings->addresses.address() + offsetInPage, size,
                   mappings->backing.data() + offsetInPage, 0, 0, nullptr, mappings, Reach::Peers});
}

std::pair<int, uint64_t> GlobalMemory::share(const Block &block) {
  require(block.pool == &devicePool);
  const std::lock_guard lock(mutex);
  return {devicePool.share(block.address, block.size), block.address - devicePool.base()};
}

Block GlobalMemory::addApart(const Block &block) {
  blocksApart.add(block);
  used += block.quotaBytes;
  ++version;
  if (block.readOnlyBytes > 0)
    noteCodeChanged();
  return block;
}

void GlobalMemory::release(const Block &block) {
  const std::lock_guard lock(mutex);
  used -= block.quotaBytes;
  if (block.pool) {
    const uint64_t poolVersion = block.pool->version();
    if (GuardedPool *guarded = guardsOf(*block.pool))
      guarded->release(block.address);
    else
      block.pool->release(block.address, roundUp(block.size, MemoryPool::kAlignment));
    version += block.pool->version() - poolVersion;
    return;
  }

  blocksApart.remove(block);
  if (!space.pins.empty() && block.mappings)
    space.pinned.emplace_back(version, block.mappings);
  ++version;
  if (block.readOnlyBytes > 0)
    noteCodeChanged();
}

uint64_t GlobalMemory::pin() {
  const std::lock_guard lock(mutex);
  return space.pins.emplace_back(version);
}

void GlobalMemory::unpin(uint64_t ticket) {
  const std::lock_guard lock(mutex);
  space.pins.erase(std::ranges::find(space.pins, ticket));
  const uint64_t oldest = space.pins.empty() ? UINT64_MAX : space.pins.front();
  while (!space.pinned.empty() && space.pinned.front().first < oldest)
    space.pinned.pop_front();
}

uint64_t GlobalMemory::capacity() const { return std::min(quota(), devicePool.capacity()); }

void GlobalMemory::requireQuota(uint64_t bytes) const {
  require(fitsWithin(used, bytes, capacity()), VX_ERR_OUT_OF_DEVICE_MEMORY);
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

  return !blocksApart.overlaps(address, size);
}

isa::Region GlobalMemory::ioRegion() const {
  return {isa::kIoBase, isa::kIoEnd - isa::kIoBase, ioPage() + isa::kIoBase, true};
}

std::vector<MemoryPool *> GlobalMemory::pools() {
  if (hostPool)
    return {&devicePool, &*hostPool};
  return {&devicePool};
}

std::optional<isa::Region> GlobalMemory::View::find(uint64_t address) const {
  if (hasIoPage && memory.ioRegion().holds(address))
    return memory.ioRegion();
  if (const std::optional<isa::Region> mapped =
          VirtualMemory::ofProcess().findRegion(memory, address))
    return mapped;
  const std::lock_guard lock(memory.mutex);
  for (MemoryPool *pool : memory.pools())
    if (address - pool->base() < pool->size())
      return isa::findIn(pool->regions(), address);
  if (const std::optional<isa::Region> region = memory.blocksApart.findRegion(address))
    return region;
  return memory.findOnOthers(address);
}

std::vector<isa::Region> GlobalMemory::View::all() const {
  std::vector<isa::Region> regions;
  if (hasIoPage)
    regions.push_back(memory.ioRegion());
  VirtualMemory::ofProcess().appendRegions(memory, regions);
  const std::lock_guard lock(memory.mutex);
  for (MemoryPool *pool : memory.pools())
    regions.insert(regions.end(), pool->regions().begin(), pool->regions().end());
  memory.blocksApart.appendRegions(regions);
  memory.appendRegionsOfOthers(regions);
  return regions;
}

uint64_t GlobalMemory::View::version() const {
  return memory.version + VirtualMemory::ofProcess().version();
}

} // namespace vx
