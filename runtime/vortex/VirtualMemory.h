// Virtual memory: addresses that the program reserves, and the buffers that it maps there. All
// devices share them, and each has its own right of access to a mapping.
//
// Every reservation is cut from one arena. A window of host memory, as large, shows each mapped
// buffer at the same offset. So mappings that are adjacent for the device are adjacent for the host
// too, and a copy or a region can span them.
#pragma once

#include "runtime/vortex/Buffer.h"

namespace vx {

/// Thread-safe. It is never destroyed.
class VirtualMemory {
public:
  static VirtualMemory &ofProcess();

  uint64_t reserve(uint64_t size, uint64_t alignment, uint64_t preferred);
  void free(uint64_t address, uint64_t size);
  void map(uint64_t address, Buffer &buffer);
  void unmap(uint64_t address, uint64_t size);
  void setAccess(const GlobalMemory &device, uint64_t address, uint64_t size, uint32_t flags);

  vx_address_info_t describe(const GlobalMemory &device, uint64_t address);
  /// The host's view of a range, to all of which the device must have this access.
  uint8_t *bytes(const GlobalMemory &device, uint64_t address, uint64_t size, uint32_t flags);

  // What the device's kernels see, as in isa::RegionMap.
  std::optional<isa::Region> findRegion(const GlobalMemory &device, uint64_t address);
  void appendRegions(const GlobalMemory &device, std::vector<isa::Region> &regions);
  uint64_t version() const { return changes; }

private:
  struct Mapping {
    Ref<Buffer> buffer;
    std::map<const GlobalMemory *, uint32_t> flags = {};

    uint32_t accessOf(const GlobalMemory &device) const;
  };
  using Mappings = std::map<uint64_t, Mapping>;
  using Range = std::ranges::subrange<Mappings::iterator>;

  void makeArena();
  bool isFree(uint64_t address, uint64_t size) const;
  bool isReserved(uint64_t address, uint64_t size) const;
  Range overlapping(uint64_t address, uint64_t size);
  Range whollyWithin(uint64_t address, uint64_t size);
  isa::Region regionAround(const GlobalMemory &device, Mappings::iterator mapping);
  uint64_t offsetOf(uint64_t address) const { return address - arena.address(); }

  std::mutex mutex;
  HostMapping arena;
  HostMapping window;
  std::map<uint64_t, uint64_t> reservedSizes;
  Mappings mappings;
  std::atomic<uint64_t> changes = 0;
};

} // namespace vx
