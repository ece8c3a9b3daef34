// Reading other lanes, for the files that are built as convergent.
#pragma once

#include "runtime/device/Library.h"

namespace vx::device {

inline constexpr uint32_t kLaneBits = kWarpLanes - 1;

template <class T> VX_INLINE T readLane(T value, uint32_t lane) {
  return __vx_shfl_idx(value, (lane & kLaneBits) | kLaneBits << 6);
}

/// `lanes` is not 0. Vortex cannot count zeros, but the exponent of a double says the same.
VX_INLINE uint32_t lastLane(uint32_t lanes) {
  return (bitCast<uint64_t>(static_cast<double>(lanes)) >> 52) - 1023;
}

} // namespace vx::device
