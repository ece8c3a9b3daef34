#include "runtime/cuda/Allocations.h"

#include "support/Ranges.h"

#include <algorithm>

namespace vx::cuda {

Allocation &Allocations::create(uint64_t size, MemoryKind kind, const std::shared_ptr<Pool> &pool) {
  require(!pool || pool->maxBytes == 0 || fitsWithin(pool->usedBytes, size, pool->maxBytes),
          cudaErrorMemoryAllocation);
  const bool isOnHost = kind == MemoryKind::Managed || kind == MemoryKind::Pinned;
  const uint32_t flags = VX_MEM_READ_WRITE | (isOnHost ? VX_MEM_HOST : 0);
  Allocation &allocation =
      add(acquire<BufferRef>(vx_buffer_release, vx_buffer_create, device, size, flags), size, kind);
  if (pool) {
    allocation.pool = pool;
    pool->usedBytes += size;
    pool->usedHigh = std::max(pool->usedHigh, pool->usedBytes);
    pool->reservedHigh = std::max(pool->reservedHigh, pool->usedBytes);
  }
  return allocation;
}

Allocation &Allocations::add(BufferRef buffer, uint64_t size, MemoryKind kind) {
  uint64_t address = 0;
  check(vx_buffer_address(buffer.get(), &address));
  return byAddress[address] = {std::move(buffer), address, size, kind};
}

Allocation *Allocations::find(const void *pointer) {
  const auto next = byAddress.upper_bound(addressOf(pointer));
  if (next == byAddress.begin())
    return nullptr;
  Allocation &candidate = std::prev(next)->second;
  return addressOf(pointer) - candidate.address < candidate.size ? &candidate : nullptr;
}

Allocation &Allocations::startingAt(const void *pointer, MemoryKind kind, MemoryKind otherKind) {
  Allocation &allocation = required(find(pointer));
  require(allocation.pointer() == pointer);
  require(allocation.kind == kind || allocation.kind == otherKind);
  return allocation;
}

bool Allocations::overlaps(const void *pointer, uint64_t size) const {
  const auto next = byAddress.lower_bound(addressOf(pointer) + size);
  if (next == byAddress.begin())
    return false;
  const Allocation &last = std::prev(next)->second;
  return last.address + last.size > addressOf(pointer);
}

void Allocations::remove(const void *pointer) {
  const auto found = byAddress.find(addressOf(pointer));
  if (found == byAddress.end())
    return;
  Allocation &allocation = found->second;
  allocation.isLive = false;
  if (!allocation.graphs.expired())
    return;
  if (allocation.pool)
    allocation.pool->usedBytes -= allocation.size;
  byAddress.erase(found);
}

void Allocations::collectGraphMemory() {
  for (auto next = byAddress.begin(); next != byAddress.end();) {
    const Allocation &allocation = (next++)->second;
    if (!allocation.isLive)
      remove(allocation.pointer());
  }
}

} // namespace vx::cuda
