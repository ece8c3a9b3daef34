// The device's global memory: which addresses exist, and the host memory behind them.
#pragma once

#include "isa/backend/Tool.h"
#include "runtime/vortex/AddressSpace.h"
#include "runtime/vortex/BlocksApart.h"
#include "runtime/vortex/GuardedPool.h"

#include <atomic>
#include <memory>
#include <mutex>

namespace vx {

/// Thread-safe. Every block must be given to release().
class GlobalMemory {
public:
  /// It stays a member of the space, so it must last as long.
  GlobalMemory(AddressSpace &space, isa::Tool *tool);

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
    uint64_t wishedAddress = 0;
  };
  /// A zeroed block that is a region of its own.
  Block allocateApart(const Layout &layout);
  /// A zeroed block at the caller's address.
  Block reserve(uint64_t address, uint64_t size);
  /// Kernels reach it at its host address, unless the device is a discrete one.
  Block import(void *host, uint64_t size, bool isWritable);
  /// A block that shows a part of a file, and takes none of the quota.
  Block openFile(int file, uint64_t offset, uint64_t size);
  /// The file and the offset at which other processes find a block of the device's pool.
  std::pair<int, uint64_t> share(const Block &block);
  void release(const Block &block);

  /// Lets this device's kernels reach the peer's device memory. They always reach host memory.
  void setPeerAccess(const GlobalMemory &peer, bool isEnabled);
  /// Lets the kernels of all devices reach a block that is a region of its own.
  void shareWithAll(const Block &block);
  /// Whether peer access is all that its kernels lack to reach the address.
  bool lacksPeerAccessTo(uint64_t address) const;
  bool isInAnyDevicePool(uint64_t address) const;
  /// Whether no other device has a buffer that a tool could take for a leak.
  bool isAloneInUse() const;
  /// Counted only if there is a tool.
  std::atomic<uint64_t> leakableBuffers = 0;

  /// What a launch sees.
  const isa::RegionMap &regions(bool withIoPage) const { return withIoPage ? viewWithIo : view; }
  /// Between these two, the host memory of released blocks stays mapped for a launch.
  uint64_t pin();
  void unpin(uint64_t ticket);

  /// Where device address 0 would be, if upstream's I/O page began there.
  uint8_t *ioPage() const { return io.data(); }
  uint64_t poolBase() const { return devicePool.base(); }
  /// Less than VORTEX_MEMORY_GIB if the host limits the address space.
  uint64_t capacity() const;
  uint64_t usedBytes() const { return used; }

  /// Changes whenever read-only memory does.
  uint64_t codeEpoch() const { return space.epoch; }
  void noteCodeChanged() { ++space.epoch; }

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

  Reach reachNeededFor(const GlobalMemory &owner) const;
  std::vector<MemoryPool *> poolsWith(Reach reach);
  std::optional<isa::Region> findOnOthers(uint64_t address) const;
  /// Also sorts them all.
  void appendRegionsOfOthers(std::vector<isa::Region> &regions) const;

  AddressSpace &space;
  std::mutex &mutex = space.mutex;
  std::atomic<uint64_t> &version = space.version;
  std::vector<const GlobalMemory *> peers;
  MemoryPool devicePool;
  std::optional<MemoryPool> hostPool;
  /// One for each pool, if the tool wants guards.
  std::map<const MemoryPool *, GuardedPool> guardedPools;
  HostMapping io;
  BlocksApart blocksApart;
  View view{*this, false};
  View viewWithIo{*this, true};
  std::atomic<uint64_t> used = 0;
};

} // namespace vx
