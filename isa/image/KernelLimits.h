// Sizes of CUDA's on which the compiler, the device library and the runtime agree.
#pragma once

#include <stdint.h>

namespace vx::isa {

inline constexpr uint64_t kMaxArgumentBytes = 32764;

/// In a kernel that has shared variables, this much lies unused in front of them. An sm_80 does the
/// same, so reading `tile[-1]` is harmless there.
inline constexpr uint64_t kSharedLeadInBytes = 1024;

/// An sm_80 hands shared memory out in units of this, so a read just past the end may pass there.
inline constexpr uint64_t kSharedUnitBytes = 128;

} // namespace vx::isa
