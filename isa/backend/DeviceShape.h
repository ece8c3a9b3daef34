// How large a device is. Both backends have these values by default, on every host.
#pragma once

#include "isa/backend/MemoryMap.h"

#include <stdint.h>

namespace vx::isa {

/// Compiled code depends on this one, so it is not part of the shape.
inline constexpr uint32_t kWarpLanes = 32;

struct DeviceShape {
  uint32_t cores = 8;
  uint32_t warpsPerCore = 32;
  uint32_t barriersPerBlock = 16;
  uint32_t sharedBytesPerCore = kSharedWindowBytes;
  uint32_t cacheLineBytes = 64;
  uint32_t clockMhz = 150; ///< What the RTL's slowest path allows; see docs/rtl.md.
};

} // namespace vx::isa
