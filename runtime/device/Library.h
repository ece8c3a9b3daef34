// What the files of the device library share. docs/device-library.md says how it is built and used.
#pragma once

#include "runtime/device/Primitives.h"

#include <stddef.h>
#include <stdint.h>

/// Names the function that stands for the intrinsic llvm.nvvm.NAME, whose dots become underscores.
#define VX_NVVM(name) __vx_nvvm_##name

/// For helpers that only make sense folded into their callers.
#define VX_INLINE [[gnu::always_inline]] inline

namespace vx::device {

using isa::Csr;

inline constexpr uint32_t kWarpLanes = 32;
inline constexpr uint32_t kAllLanes = ~0U;

/// For variables in shared memory, which start with any contents.
template <class T> using Shared = T [[clang::address_space(3)]];

template <class To, class From> VX_INLINE constexpr To bitCast(From value) {
  return __builtin_bit_cast(To, value);
}

template <class T> VX_INLINE constexpr T min(T a, T b) { return a < b ? a : b; }
template <class T> VX_INLINE constexpr T max(T a, T b) { return a > b ? a : b; }
template <class T> VX_INLINE constexpr T clamp(T value, T low, T high) {
  return min(max(value, low), high);
}

/// `alignment` is a power of two.
VX_INLINE constexpr uint64_t alignUp(uint64_t value, uint64_t alignment) {
  return (value + alignment - 1) & ~(alignment - 1);
}

VX_INLINE uint32_t laneId() { return __vx_csr(Csr::LaneId); }

/// The active lanes in which `condition` holds.
VX_INLINE uint32_t ballot(bool condition) { return __vx_vote_ballot(condition); }
VX_INLINE uint32_t activeLanes() { return ballot(true); }

} // namespace vx::device
