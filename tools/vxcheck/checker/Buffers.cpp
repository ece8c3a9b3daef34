#include "tools/vxcheck/checker/Buffers.h"

#include "support/Messages.h"

#include <algorithm>

#include <sys/mman.h>
#include <unistd.h>

namespace vx::check {
namespace {

using isa::MemoryUse;

constexpr size_t kMaxFreedBuffers = 1 << 16;

/// Whether the program asked for it, and is to free it.
bool isOwnedByProgram(const isa::Allocation &allocation) {
  return allocation.use == MemoryUse::Device || allocation.use == MemoryUse::Host;
}

} // namespace

void Buffer::defineResidentPages() {
  if (!definedness || definedness->isComplete())
    return;
  const uint64_t page = sysconf(_SC_PAGESIZE);
  std::vector<unsigned char> pages((size + page - 1) / page);
  const auto isResident = [](unsigned char state) { return (state & 1) != 0; };
  if (mincore(host, size, pages.data()) != 0 || std::ranges::all_of(pages, isResident))
    return definedness->define(0, size);
  for (uint64_t offset = 0; offset < size; offset += page)
    if (isResident(pages[offset / page]))
      definedness->define(offset, std::min(page, size - offset));
}

Object Buffer::describe(uint64_t accessed) const {
  const Program *image =
      use == MemoryUse::Image && !programs.empty() ? programs.front().get() : nullptr;
  if (const isa::Symbol *symbol = image ? image->variableAt(accessed) : nullptr) {
    const uint64_t begin = symbol->address - image->image().begin + address;
    return {.space = "global",
            .name = demangle(symbol->name),
            .address = begin,
            .size = symbol->size,
            .offset = static_cast<int64_t>(accessed - begin)};
  }
  return {.space = "global",
          .address = address,
          .size = size,
          .offset = static_cast<int64_t>(accessed - address),
          .allocatedBy = allocatedBy.portable(),
          .freedBy = freedBy.portable()};
}

void Buffers::add(const isa::Allocation &allocation) {
  const auto buffer = std::make_shared<Buffer>(allocation);
  if (isOwnedByProgram(allocation) || allocation.use == MemoryUse::Heap)
    buffer->definedness = std::make_shared<Definedness>(allocation.size);
  // A mapping is known only with the lock, and Python's frames must be read without it.
  if (isOwnedByProgram(allocation) || allocation.use == MemoryUse::Imported ||
      allocation.use == MemoryUse::Reserved)
    buffer->allocatedBy = HostStack::capture(Effort::Most);

  const std::lock_guard lock(mutex);
  if (allocation.use == MemoryUse::Device) {
    byHost[allocation.host] = buffer;
  } else if (const auto mapped = byHost.find(allocation.host); mapped != byHost.end()) {
    buffer->isMapping = true;
    buffer->definedness = mapped->second->definedness;
  }
  auto next = byAddress.lower_bound(allocation.address + allocation.size);
  while (next != byAddress.begin()) {
    const Buffer &former = *std::prev(next)->second;
    if (former.address + former.size <= allocation.address)
      break;
    next = byAddress.erase(std::prev(next));
  }
  byAddress.emplace(allocation.address, buffer);
}

void Buffers::remove(const isa::Allocation &allocation) {
  // A running launch may hold the live one, so its record is a new object.
  const auto record = std::make_shared<Buffer>(allocation);
  if (isOwnedByProgram(allocation) || allocation.use == MemoryUse::Reserved)
    record->freedBy = HostStack::capture(Effort::Most);
  record->isFreed = true;

  const std::lock_guard lock(mutex);
  const auto entry = byAddress.extract(allocation.address);
  if (allocation.use == MemoryUse::Device)
    byHost.erase(allocation.host);
  if (!entry)
    return;
  entry.mapped()->isFreed = true;
  if (!isOwnedByProgram(allocation) && !entry.mapped()->isMapping)
    return;
  record->allocatedBy = entry.mapped()->allocatedBy;
  byAddress.emplace(allocation.address, record);

  freedAddresses.push_back(allocation.address);
  if (freedAddresses.size() <= kMaxFreedBuffers)
    return;
  const auto oldest = byAddress.find(freedAddresses.front());
  if (oldest != byAddress.end() && oldest->second->isFreed)
    byAddress.erase(oldest);
  freedAddresses.pop_front();
}

void Buffers::expose(uint64_t address, uint64_t size) {
  const std::shared_ptr<Buffer> buffer = find(address);
  if (!buffer)
    return;
  buffer->isSeenByHost = true;
  if (buffer->definedness)
    buffer->definedness->define(address - buffer->address, size);
}

void Buffers::defineAll() {
  for (const std::shared_ptr<Buffer> &buffer : live())
    if (buffer->definedness && buffer->use != MemoryUse::Heap)
      buffer->definedness->define(0, buffer->size);
}

void Buffers::apply(const isa::Transfer &transfer) {
  if (transfer.target.address == 0)
    return;
  forEachRow(transfer,
             [&](uint64_t target, uint64_t source) { applyToRow(target, source, transfer.width); });
}

// A row may span adjacent mappings, on either side.
void Buffers::applyToRow(uint64_t target, uint64_t source, uint64_t size) {
  for (uint64_t done = 0; done < size;) {
    const std::shared_ptr<Buffer> to = find(target + done);
    if (!to)
      return;
    const std::shared_ptr<Buffer> from = source ? find(source + done) : nullptr;
    const uint64_t offset = target + done - to->address;
    const uint64_t sourceOffset = from ? source + done - from->address : 0;
    const uint64_t bytes =
        std::min({size - done, to->size - offset, from ? from->size - sourceOffset : size});
    done += bytes;
    if (!to->definedness)
      continue;
    // Of memory that the host writes unseen, too little is known to pass on or to keep.
    if (from && from->definedness && from->use != MemoryUse::Host && to->use != MemoryUse::Host)
      to->definedness->copy(offset, *from->definedness, sourceOffset, bytes);
    else
      to->definedness->define(offset, bytes);
  }
}

std::shared_ptr<Buffer> Buffers::nearest(uint64_t address) const {
  const std::lock_guard lock(mutex);
  const auto found = nearestIn(byAddress, address, [](const auto &buffer) { return buffer->size; });
  return found != byAddress.end() ? found->second : nullptr;
}

std::shared_ptr<Buffer> Buffers::find(uint64_t address) const {
  std::shared_ptr<Buffer> buffer = nearest(address);
  return buffer && address - buffer->address < buffer->size ? buffer : nullptr;
}

std::vector<std::shared_ptr<Buffer>> Buffers::live() const {
  const std::lock_guard lock(mutex);
  std::vector<std::shared_ptr<Buffer>> result;
  for (const auto &[address, buffer] : byAddress)
    if (!buffer->isFreed)
      result.push_back(buffer);
  return result;
}

} // namespace vx::check
