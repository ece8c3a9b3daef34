#include "runtime/cuda/Allocations.h"

#include <algorithm>
#include <cstring>

namespace vx::cuda {

Allocation &Allocations::create(uint64_t size, MemoryKind kind, const std::shared_ptr<Pool> &pool) {
  const bool isOnHost = kind == MemoryKind::Managed || kind == MemoryKind::Pinned;
  const uint32_t flags = VX_MEM_READ_WRITE | (isOnHost ? VX_MEM_HOST : 0);
  vx_buffer_h buffer = nullptr;
  vx_result_t result = vx_buffer_create(device, size, flags, &buffer);
  if (result == VX_ERR_OUT_OF_DEVICE_MEMORY) {
    dropKept();
    result = vx_buffer_create(device, size, flags, &buffer);
  }
  check(result);
  return add(BufferRef(buffer, vx_buffer_release), size, kind, pool);
}

Allocation &Allocations::add(BufferRef buffer, uint64_t size, MemoryKind kind,
                             const std::shared_ptr<Pool> &pool) {
  uint64_t address = 0;
  check(vx_buffer_address(buffer.get(), &address));
  if (pool)
    pool->noteAllocated(buffer, size);
  Allocation &allocation = byAddress[address] = {std::move(buffer), address, size, kind, 0, pool};
  allocation.id = ++made;
  return allocation;
}

Allocation &Allocations::addRegistered(BufferRef buffer, const void *host, uint64_t size) {
  Allocation &onDevice = add(std::move(buffer), size, MemoryKind::Registered);
  if (onDevice.pointer() == host)
    return onDevice;
  Allocation &onHost = byAddress[addressOf(host)] = onDevice;
  onHost.address = addressOf(host);
  onDevice.kind = MemoryKind::Internal;
  return onHost;
}

Allocation *Allocations::find(const void *pointer) {
  Allocation *found = findOwn(pointer);
  for (auto other = others.begin(); !found && other != others.end(); ++other)
    found = (*other)->findOwn(pointer);
  return found;
}

Allocation *Allocations::findOwn(const void *pointer) {
  const auto next = byAddress.upper_bound(addressOf(pointer));
  if (next == byAddress.begin())
    return nullptr;
  Allocation &candidate = std::prev(next)->second;
  return addressOf(pointer) - candidate.address < candidate.size ? &candidate : nullptr;
}

Allocation &Allocations::startingAt(const void *pointer, MemoryKind kind, MemoryKind otherKind) {
  Allocation *found = findOwn(pointer);
  if (!found)
    throw Error{cudaErrorInvalidValue, pointer};
  Allocation &allocation = *found;
  require(allocation.pointer() == pointer);
  require(allocation.kind == kind || allocation.kind == otherKind);
  return allocation;
}

bool Allocations::overlaps(const void *pointer, uint64_t size) const {
  const auto overlapsIn = [&](const Allocations *known) {
    return known->overlapsOwn(pointer, size);
  };
  return overlapsIn(this) || std::ranges::any_of(others, overlapsIn);
}

bool Allocations::overlapsOwn(const void *pointer, uint64_t size) const {
  const auto next = byAddress.lower_bound(addressOf(pointer) + size);
  if (next == byAddress.begin())
    return false;
  const Allocation &last = std::prev(next)->second;
  return last.address + last.size > addressOf(pointer);
}

void Allocations::write(const void *target, const void *bytes, uint64_t size) {
  const Allocation &memory = required(find(target));
  void *view = nullptr;
  check(vx_buffer_map(memory.buffer.get(), addressOf(target) - memory.address, size, VX_MEM_WRITE,
                      &view));
  std::memcpy(view, bytes, size);
  check(vx_buffer_unmap(memory.buffer.get(), view));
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
    allocation.pool->noteFreed(allocation.buffer, allocation.size);
  if (allocation.deviceAddress != allocation.address)
    byAddress.erase(allocation.deviceAddress);
  byAddress.erase(found);
}

std::shared_ptr<void> Allocations::holdForGraph(Allocation &allocation) {
  std::shared_ptr<void> hold = allocation.graphs.lock();
  if (hold)
    return hold;
  hold.reset(&allocation, [this](const Allocation *released) {
    if (!released->isLive)
      remove(released->pointer());
  });
  allocation.graphs = hold;
  return hold;
}

void Allocations::keep(const std::shared_ptr<Pool> &pool, const std::shared_ptr<Free> &free) {
  pool->keep(free);
  keepers.insert(pool);
}

void Allocations::trimPools() {
  std::erase_if(keepers, [](const std::shared_ptr<Pool> &pool) {
    pool->trimTo(pool->releaseThreshold);
    return pool->kept.empty();
  });
}

void Allocations::dropKept() {
  for (const std::shared_ptr<Pool> &pool : std::exchange(keepers, {}))
    pool->dropKept();
}

} // namespace vx::cuda
