// The device's global memory: which addresses exist, and the host memory behind them.
#pragma once

#include "isa/backend/Tool.h"
#include "runtime/vortex/GuardedPool.h"

#include <atomic>
#include <memory>
#include <mutex>

namespace vx {

/// The host mappings of a block that is not in a pool.
struct BlockMappings {
  HostMapping addresses; ///< Empty where the caller chose the address.
  HostMapping backing;
};

struct Block {
  uint64_t address = 0;
  uint64_t size = 0;
  uint8_t *host = nullptr;
  /// Kernels may not write this many bytes at the start.
  uint64_t readOnlyBytes = 0;
  uint64_t quotaBytes = 0;
  MemoryPool *pool = nullptr;
  std::shared_ptr<BlockMappings> mappings = nullptr;
};

/// What one launch sees. Its host memory stays mapped as long as it is held.
struct MemorySnapshot {
  std::vector<isa::Region> regions;
  std::vector<std::shared_ptr<BlockMappings>> mappings;
};

/// Thread-safe. Every block must be given to release().
class GlobalMemory {
public:
  explicit GlobalMemory(isa::Tool *tool);

  /// The attached tool, or null.
  isa::Tool *const tool;

  Block allocate(uint64_t size);
  /// Host memory, which kernels reach at its host address. The quota does not apply.
  Block allocateOnHost(uint64_t size);

  struct Layout {
    uint64_t size = 0;
    uint64_t alignment = 1;
    uint64_t readOnlyBytes = 0;
    bool countsAgainstQuota = true;
    HostMapping::Kind kind = HostMapping::Kind::Private;
  };
  /// A zeroed block that is a region of its own.
  Block allocateApart(const Layout &layout);
  /// A zeroed block at the caller's address.
  Block reserve(uint64_t address, uint64_t size);
  Block import(void *host, uint64_t size, bool isWritable);
  void release(const Block &block);

  std::shared_ptr<const MemorySnapshot> snapshot(bool withIoPage);

  /// Where device address 0 would be, if upstream's I/O page began there.
  uint8_t *ioPage() const { return io.data(); }
  uint64_t poolBase() const { return devicePool.base(); }
  uint64_t usedBytes() const { return used; }

  /// Changes whenever read-only memory does.
  uint64_t codeEpoch() const { return epoch; }
  void noteCodeChanged() { ++epoch; }

private:
  Block allocateFrom(MemoryPool &pool, uint64_t size, bool countsAgainstQuota);
  GuardedPool *guardsOf(MemoryPool &pool);
  Block addApart(const Block &block);
  void requireQuota(uint64_t bytes) const;
  bool isUnused(uint64_t address, uint64_t size) const;
  std::shared_ptr<const MemorySnapshot> makeSnapshot(bool withIoPage) const;

  std::mutex mutex;
  MemoryPool devicePool;
  std::optional<MemoryPool> hostPool;
  /// One for each pool, if the tool wants guards.
  std::map<const MemoryPool *, GuardedPool> guardedPools;
  HostMapping io;
  std::map<uint64_t, Block> blocksApart;              ///< By address.
  std::shared_ptr<const MemorySnapshot> snapshots[2]; ///< Without and with the I/O page, or null.
  std::atomic<uint64_t> used = 0;
  std::atomic<uint64_t> epoch = 1;
};

} // namespace vx
