// The global memory that the program has, and that it has had.
#pragma once

#include "isa/backend/Tool.h"
#include "tools/vxcheck/checker/Definedness.h"
#include "tools/vxcheck/checker/Program.h"

#include <deque>
#include <map>
#include <mutex>

namespace vx::check {

/// What malloc has given to a kernel.
struct HeapBlock {
  uint64_t size = 0;
  const Site *allocatedAt = nullptr;
  const Site *freedAt = nullptr; ///< Null while it is live.
};

struct Buffer : isa::Allocation {
  explicit Buffer(const isa::Allocation &allocation) : Allocation(allocation) {}

  /// Null if all of it counts as defined. The mappings of a buffer share its own.
  std::shared_ptr<Definedness> definedness;
  HostStack allocatedBy;
  HostStack freedBy;
  std::atomic<bool> isFreed = false;
  bool isMapping = false;
  /// The host has a pointer to it, and so may wait there for a kernel or release one.
  std::atomic<bool> isSeenByHost = use == isa::MemoryUse::Host || use == isa::MemoryUse::Imported;

  /// For an image, itself. For the heap, those that its blocks name.
  std::vector<std::shared_ptr<Program>> programs;
  /// For the heap, by address. A freed block stays until its bytes are used again.
  std::map<uint64_t, HeapBlock> heapBlocks;

  /// The host writes such a buffer unseen, but cannot do so without making its pages resident.
  void defineResidentPages();
  Object describe(uint64_t accessed) const;
};

/// Thread-safe.
class Buffers {
public:
  void add(const isa::Allocation &allocation);
  void remove(const isa::Allocation &allocation);
  void expose(uint64_t address, uint64_t size);
  /// For when a kernel has run unseen.
  void defineAll();
  void apply(const isa::Transfer &transfer);

  /// The buffer, live or freed, that holds the address; else the nearest, if there is any.
  std::shared_ptr<Buffer> nearest(uint64_t address) const;
  /// Null if none holds it.
  std::shared_ptr<Buffer> find(uint64_t address) const;
  std::vector<std::shared_ptr<Buffer>> live() const;

private:
  /// `source` is 0 where the bytes all become defined.
  void applyToRow(uint64_t target, uint64_t source, uint64_t size);

  mutable std::mutex mutex;
  std::map<uint64_t, std::shared_ptr<Buffer>> byAddress;
  /// The live device buffers. A mapping of one comes with the same host address.
  std::map<const uint8_t *, std::shared_ptr<Buffer>> byHost;
  /// Oldest first.
  std::deque<uint64_t> freedAddresses;
};

/// Calls `visit(target, source)` with the addresses of each row, which are 0 as in the transfer.
template <class Visit> void forEachRow(const isa::Transfer &transfer, Visit visit) {
  for (uint64_t slice = 0; slice < transfer.slices; ++slice) {
    for (uint64_t row = 0; row < transfer.rows; ++row) {
      const auto startOf = [&](const isa::Transfer::Side &side) {
        return side.address ? side.address + row * side.rowPitch + slice * side.slicePitch : 0;
      };
      visit(startOf(transfer.target), startOf(transfer.source));
    }
  }
}

/// Of a map's values that have a `sizeOf`, and lie at their keys, the nearest to an address.
template <class Map, class SizeOf> auto nearestIn(Map &map, uint64_t address, SizeOf sizeOf) {
  const auto next = map.upper_bound(address);
  if (next == map.begin())
    return next;
  const auto previous = std::prev(next);
  const uint64_t end = previous->first + sizeOf(previous->second);
  const bool isPrevious =
      next == map.end() || address < end || address - end < next->first - address;
  return isPrevious ? previous : next;
}

} // namespace vx::check
