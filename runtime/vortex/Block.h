// An allocated range of global memory.
#pragma once

#include "runtime/vortex/MemoryPool.h"

#include <memory>

namespace vx {

/// The host mappings of a block that is not in a pool.
struct BlockMappings {
  HostMapping addresses; ///< Empty where the caller chose the address.
  HostMapping backing;
};

/// Whose kernels can access a block. Each includes those before it.
enum class Reach { OwnDevice, Peers, AllDevices };

struct Block {
  uint64_t address = 0;
  uint64_t size = 0;
  uint8_t *host = nullptr;
  /// Kernels may not write this many bytes at the start.
  uint64_t readOnlyBytes = 0;
  uint64_t quotaBytes = 0;
  MemoryPool *pool = nullptr;
  std::shared_ptr<BlockMappings> mappings = nullptr;
  /// For one that is not in a pool.
  Reach reach = Reach::OwnDevice;
};

} // namespace vx
