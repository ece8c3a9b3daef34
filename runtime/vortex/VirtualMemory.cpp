#include "runtime/vortex/VirtualMemory.h"

#include "support/Messages.h"

#include <bit>

namespace vx {
namespace {

constexpr uint64_t kArenaBytes = uint64_t{2} << 40;
constexpr uint64_t kUnit = VX_MAPPING_UNIT;

void requireWholeUnits(uint64_t address, uint64_t size) {
  require(size > 0 && address % kUnit == 0 && size % kUnit == 0);
  require(fitsWithin(address, size, kHugeSize));
}

uint64_t endOf(const auto &mapping) { return mapping.first + mapping.second.buffer->size(); }

/// A tool can tell whose mapping this is by the host's address.
isa::Allocation describeMapping(uint64_t address, const Buffer &buffer) {
  return {address, buffer.size(), buffer.bytes(0, 0), isa::MemoryUse::Reserved};
}

} // namespace

VirtualMemory &VirtualMemory::ofProcess() {
  static auto *const memory = new VirtualMemory;
  return *memory;
}

uint32_t VirtualMemory::Mapping::accessOf(const GlobalMemory &device) const {
  const auto found = flags.find(&device);
  return found == flags.end() ? 0 : found->second;
}

void VirtualMemory::makeArena() {
  if (discreteDevice()) {
    reportError("an upstream device cannot map memory at reserved addresses; cudaMalloc serves");
    throw Failure{VX_ERR_NOT_SUPPORTED};
  }
  uint64_t size = kArenaBytes;
  // Where address space is limited, the rest of the program needs some too.
  while (size > kUnit && !HostMapping(4 * size, HostMapping::Kind::Inaccessible))
    size /= 2;
  window = {size, HostMapping::Kind::Inaccessible};
  require(bool(window), VX_ERR_OUT_OF_HOST_MEMORY);
  arena = {size, HostMapping::Kind::Inaccessible, kUnit};
  require(bool(arena), VX_ERR_OUT_OF_HOST_MEMORY);
}

uint64_t VirtualMemory::reserve(uint64_t size, uint64_t alignment, uint64_t preferred) {
  require(size > 0 && size % kUnit == 0 && preferred % kUnit == 0);
  require(alignment == 0 || std::has_single_bit(alignment));
  alignment = std::max(alignment, kUnit);
  const std::lock_guard lock(mutex);
  if (!arena)
    makeArena();

  uint64_t address = preferred;
  if (address % alignment != 0 || !isFree(address, size)) {
    address = roundUp(arena.address(), alignment);
    for (const auto &[begin, bytes] : reservedSizes) {
      if (fitsWithin(address, size, begin))
        break;
      address = roundUp(begin + bytes, alignment);
    }
    require(isFree(address, size), VX_ERR_OUT_OF_DEVICE_MEMORY);
  }
  reservedSizes.emplace(address, size);
  return address;
}

void VirtualMemory::free(uint64_t address, uint64_t size) {
  const std::lock_guard lock(mutex);
  const auto found = reservedSizes.find(address);
  require(found != reservedSizes.end() && found->second == size);
  require(overlapping(address, size).empty());
  reservedSizes.erase(found);
}

void VirtualMemory::map(uint64_t address, Buffer &buffer) {
  requireWholeUnits(address, buffer.size());
  const std::lock_guard lock(mutex);
  require(isReserved(address, buffer.size()) && overlapping(address, buffer.size()).empty());
  buffer.mirrorInto(window, offsetOf(address));
  mappings.emplace(address, Mapping{Ref<Buffer>(buffer)});
  if (isa::Tool *tool = buffer.tool())
    tool->allocated(describeMapping(address, buffer));
}

void VirtualMemory::unmap(uint64_t address, uint64_t size) {
  // Releasing a buffer takes its device's lock, so these outlast this one.
  Mappings removed;
  const std::lock_guard lock(mutex);
  const Range range = whollyWithin(address, size);
  require(isReserved(address, size));
  ++changes;
  for (auto next = range.begin(); next != range.end();) {
    const auto &[begin, mapping] = *removed.insert(mappings.extract(next++)).position;
    if (isa::Tool *tool = mapping.buffer->tool())
      tool->freed(describeMapping(begin, *mapping.buffer));
    // Work that still has the host's address must not crash the process.
    window.replaceWithZeros(offsetOf(begin), mapping.buffer->size());
  }
}

void VirtualMemory::setAccess(const GlobalMemory &device, uint64_t address, uint64_t size,
                              uint32_t flags) {
  require(flags == 0 || flags == VX_MEM_READ || flags == VX_MEM_READ_WRITE);
  const std::lock_guard lock(mutex);
  const Range range = whollyWithin(address, size);
  uint64_t mappedBytes = 0;
  for (const auto &[begin, mapping] : range)
    mappedBytes += mapping.buffer->size();
  require(mappedBytes == size);
  for (auto &[begin, mapping] : range)
    mapping.flags[&device] = flags;
  ++changes;
}

vx_address_info_t VirtualMemory::describe(const GlobalMemory &device, uint64_t address) {
  vx_address_info_t info{};
  info.struct_size = sizeof info;
  const std::lock_guard lock(mutex);
  if (!isReserved(address, 1))
    return info;
  std::tie(info.reserved_address, info.reserved_size) =
      *std::prev(reservedSizes.upper_bound(address));
  for (const auto &[begin, mapping] : overlapping(address, 1)) {
    info.mapped_address = begin;
    info.mapped_size = mapping.buffer->size();
    info.flags = mapping.accessOf(device);
  }
  return info;
}

uint8_t *VirtualMemory::bytes(const GlobalMemory &device, uint64_t address, uint64_t size,
                              uint32_t flags) {
  require(size > 0 && fitsWithin(address, size, kHugeSize));
  const std::lock_guard lock(mutex);
  uint64_t reached = address;
  for (const auto &entry : overlapping(address, size)) {
    require(entry.first <= reached && (entry.second.accessOf(device) & flags) == flags);
    reached = endOf(entry);
  }
  require(reached >= address + size);
  return window.data() + offsetOf(address);
}

std::optional<isa::Region> VirtualMemory::findRegion(const GlobalMemory &device, uint64_t address) {
  const std::lock_guard lock(mutex);
  const Range range = overlapping(address, 1);
  if (range.empty() || range.front().second.accessOf(device) == 0)
    return std::nullopt;
  return regionAround(device, range.begin());
}

void VirtualMemory::appendRegions(const GlobalMemory &device, std::vector<isa::Region> &regions) {
  const std::lock_guard lock(mutex);
  uint64_t reached = 0;
  for (auto next = mappings.begin(); next != mappings.end(); ++next) {
    if (next->first < reached || next->second.accessOf(device) == 0)
      continue;
    const isa::Region &region = regions.emplace_back(regionAround(device, next));
    reached = region.address + region.size;
  }
}

/// Joins adjacent mappings that have the same access, since kernels run fastest in few regions.
isa::Region VirtualMemory::regionAround(const GlobalMemory &device, Mappings::iterator mapping) {
  const uint32_t flags = mapping->second.accessOf(device);
  const auto areJoined = [&](const auto &lower, const auto &upper) {
    return endOf(lower) == upper.first && lower.second.accessOf(device) == flags &&
           upper.second.accessOf(device) == flags;
  };
  auto first = mapping;
  while (first != mappings.begin() && areJoined(*std::prev(first), *first))
    --first;
  auto last = mapping;
  while (std::next(last) != mappings.end() && areJoined(*last, *std::next(last)))
    ++last;
  return {first->first, endOf(*last) - first->first, window.data() + offsetOf(first->first),
          flags == VX_MEM_READ_WRITE};
}

bool VirtualMemory::isFree(uint64_t address, uint64_t size) const {
  if (!fitsWithin(offsetOf(address), size, arena.size()))
    return false;
  const auto next = reservedSizes.lower_bound(address + size);
  return next == reservedSizes.begin() ||
         std::prev(next)->first + std::prev(next)->second <= address;
}

/// The range may span adjacent reservations.
bool VirtualMemory::isReserved(uint64_t address, uint64_t size) const {
  auto next = reservedSizes.upper_bound(address);
  if (next == reservedSizes.begin())
    return false;
  uint64_t reached = std::prev(next)->first + std::prev(next)->second;
  for (; !fitsWithin(address, size, reached); reached += (next++)->second)
    if (next == reservedSizes.end() || next->first != reached)
      return false;
  return true;
}

VirtualMemory::Range VirtualMemory::overlapping(uint64_t address, uint64_t size) {
  auto first = mappings.upper_bound(address);
  if (first != mappings.begin() && endOf(*std::prev(first)) > address)
    --first;
  return {first, mappings.upper_bound(address + (size - 1))};
}

/// Refuses a range that cuts a mapping.
VirtualMemory::Range VirtualMemory::whollyWithin(uint64_t address, uint64_t size) {
  requireWholeUnits(address, size);
  const Range range = overlapping(address, size);
  require(range.empty() ||
          (range.front().first >= address && endOf(range.back()) <= address + size));
  return range;
}

} // namespace vx
