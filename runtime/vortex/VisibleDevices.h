// Which devices the process has, by VORTEX_DEVICES and CUDA_VISIBLE_DEVICES.
#pragma once

#include <cstdint>
#include <vector>

namespace vx {

inline constexpr uint32_t kMaxDevices = 8;

/// For each device that the program sees, its number among all. The first call that succeeds fixes
/// the answer. On failure, says why on standard error and throws.
const std::vector<uint32_t> &visibleDevices();

} // namespace vx
