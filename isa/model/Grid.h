// A launch's configuration registers, read once into the terms that the simulator works in.
#pragma once

#include "isa/backend/Backend.h"
#include "isa/model/Lanes.h"
#include "isa/model/RegionCache.h"

#include <array>
#include <cstdint>
#include <memory>
#include <span>

namespace vx::model {

using Index3 = std::array<uint32_t, 3>;

struct Grid {
  Grid() = default;
  /// Only one thread at a time may look up regions through the cache.
  Grid(const isa::DeviceShape &shape, const isa::Launch &launch,
       std::shared_ptr<RegionCache> cache = std::make_shared<RegionCache>());

  isa::DeviceShape shape;
  std::shared_ptr<RegionCache> regions;
  uint64_t startAddress = 0;
  uint64_t kernelEntry = 0;
  uint64_t arguments = 0;
  Index3 blockDim{};
  Index3 gridDim{};
  uint64_t blockCount = 0;
  uint32_t blockThreads = 0;
  uint32_t blockWarps = 0;
  uint32_t clusterSize = 1;
  uint32_t sharedBytes = 0; ///< A block's share, rounded up.
  uint32_t stackLog2 = 0;
  bool privateHarts = false;

  uint64_t stackBytes() const { return uint64_t{1} << stackLog2; }
  /// How many blocks fit on a core at once.
  uint32_t blocksPerCore() const;
  /// The lanes with which a block's warp starts.
  LaneMask lanesOf(unsigned rank) const;
  Index3 blockIndex(uint64_t number) const;
  Index3 threadIndex(unsigned rank, unsigned lane) const;
  /// The region that holds the address, or null.
  const isa::Region *findRegion(uint64_t address) const { return regions->find(address); }
};

} // namespace vx::model
