// The device's global memory: which addresses exist, and the host memory behind them.
#pragma once

#include "isa/backend/Tool.h"
#include "runtime/vortex/BlocksApart.h"
#include "runtime/vortex/GuardedPool.h"

#include <atomic>
#include <deque>
#include <memory>
#include <mutex>

namespace vx {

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
    int file = -1; ///< If it is open, the block shows its bytes.
  };
  /// A zeroed block that is a region of its own.
  Block allocateApart(const Layout &layout);
  /// A zeroed block at the caller's address.
  Block reserve(uint64_t address, uint64_t size);
  Block import(void *host, uint64_t size, bool isWritable);
  void release(const Block &block);

  /// What a launch sees.
  const isa::RegionMap &regions(bool withIoPage) const { return withIoPage ? viewWithIo : view; }
  /// Between these two, the host memory of released blocks stays mapped for a launch.
  uint64_t pin();
  void unpin(uint64_t ticket);

  /// Where device address 0 would be, if upstream's I/O page began there.
  uint8_t *ioPage() const { return io.data(); }
  uint64_t poolBase() const { return devicePool.base(); }
  /// Less than isa::kGlobalMemoryBytes if the host limits the address space.
  uint64_t capacity() const;
  uint64_t usedBytes() const { return used; }

  /// Changes whenever read-only memory does.
  uint64_t codeEpoch() const { return epoch; }
  void noteCodeChanged() { ++epoch; }

private:
  class View final : public isa::RegionMap {
  public:
    View(GlobalMemory &memory, bool hasIoPage) : memory(memory), hasIoPage(hasIoPage) {}

    std::optional<isa::Region> find(uint64_t address) const override;
    std::vector<isa::Region> all() const override;
    uint64_t version() const override;

  private:
    GlobalMemory &memory;
    const bool hasIoPage;
  };

  Block allocateFrom(MemoryPool &pool, uint64_t size, bool countsAgainstQuota);
  GuardedPool *guardsOf(MemoryPool &pool);
  Block addApart(const Block &block);
  void requireQuota(uint64_t bytes) const;
  bool isUnused(uint64_t address, uint64_t size) const;
  isa::Region ioRegion() const;
  std::vector<MemoryPool *> pools();

  std::mutex mutex;
  MemoryPool devicePool;
  std::optional<MemoryPool> hostPool;
  /// One for each pool, if the tool wants guards.
  std::map<const MemoryPool *, GuardedPool> guardedPools;
  HostMapping io;
  BlocksApart blocksApart;
  /// The versions at which the running launches began, and what has been released since the first.
  std::vector<uint64_t> pins;
  std::deque<std::pair<uint64_t, std::shared_ptr<BlockMappings>>> pinned;
  View view{*this, false};
  View viewWithIo{*this, true};
  std::atomic<uint64_t> version = 1;
  std::atomic<uint64_t> used = 0;
  std::atomic<uint64_t> epoch = 1;
};

} // namespace vx
