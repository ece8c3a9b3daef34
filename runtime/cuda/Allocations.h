// The memory that CUDA knows of, by address. libvortex's copies take a buffer and an offset, while
// CUDA's take any pointer.
#pragma once

#include "runtime/cuda/Pool.h"

#include <map>
#include <set>
#include <vector>

namespace vx::cuda {

class AdviceMap;

enum class MemoryKind {
  Device,
  Managed,
  Pinned,
  Registered,
  Internal ///< Device memory that cudaFree does not take: a module, an array, another process's.
};

struct Allocation {
  BufferRef buffer;
  uint64_t address = 0;
  uint64_t size = 0;
  MemoryKind kind = MemoryKind::Device;
  unsigned flags = 0;
  std::shared_ptr<Pool> pool = nullptr;

  /// A graph's allocation keeps its address while any graph refers to it, even when it is freed.
  std::weak_ptr<void> graphs = {};
  bool isLive = true;
  bool isShared = false; ///< With other processes.
  uint64_t id = 0;       ///< No other allocation of the process ever has it.
  bool synchronizesCopies = false;
  std::shared_ptr<AdviceMap> advice = nullptr; ///< None until some is given.

  /// A discrete device knows registered memory by an address of its own, which has an entry too.
  uint64_t deviceAddress = address;

  void *devicePointerTo(const void *byte) const {
    return reinterpret_cast<void *>(reinterpret_cast<uint64_t>(byte) - address + deviceAddress);
  }
  void *pointer() const { return reinterpret_cast<void *>(address); }
  bool isOnDevice() const { return kind == MemoryKind::Device || kind == MemoryKind::Internal; }
};

class Allocations {
public:
  explicit Allocations(vx_device_h device) : device(device) {}

  Allocation &create(uint64_t size, MemoryKind kind, const std::shared_ptr<Pool> &pool = nullptr);
  Allocation &add(BufferRef buffer, uint64_t size, MemoryKind kind,
                  const std::shared_ptr<Pool> &pool = nullptr);
  Allocation &addRegistered(BufferRef buffer, const void *host, uint64_t size);

  /// Those of the other contexts, since an address means the same in all.
  std::vector<Allocations *> others;

  /// The allocation of any context that contains the address, or null.
  Allocation *find(const void *pointer);
  Allocation *findOwn(const void *pointer);
  /// The allocation that starts there, which must be this context's and of one of the two kinds.
  Allocation &startingAt(const void *pointer, MemoryKind kind, MemoryKind otherKind);
  bool overlaps(const void *pointer, uint64_t size) const;

  /// Stores bytes in an allocation at once, in no stream's order.
  void write(const void *target, const void *bytes, uint64_t size);

  /// Forgets an allocation, if there is one. Its memory goes with the last copy of its buffer.
  void remove(const void *pointer);
  /// See Allocation::graphs. A freed allocation is removed with the last copy of this.
  std::shared_ptr<void> holdForGraph(Allocation &allocation);

  /// Has the pool keep a buffer that has been freed.
  void keep(const std::shared_ptr<Pool> &pool, const std::shared_ptr<Free> &free);
  /// For a call that has waited: pools give up what exceeds their thresholds.
  void trimPools();
  /// For a device that is full.
  void dropKept();

private:
  bool overlapsOwn(const void *pointer, uint64_t size) const;

  static inline uint64_t made = 0;
  vx_device_h device;
  std::map<uint64_t, Allocation> byAddress;
  /// The pools that may have kept buffers.
  std::set<std::shared_ptr<Pool>> keepers;
};

inline uint64_t addressOf(const void *pointer) { return reinterpret_cast<uint64_t>(pointer); }

} // namespace vx::cuda
