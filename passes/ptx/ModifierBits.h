// The last argument of each __vx_ptx_* function in runtime/device/ptx: the instruction's modifiers.
// It is a constant, so all that depends on it folds away when the function is inlined.
#pragma once

#include <stdint.h>

namespace vx::ptx {

enum ModifierBits : uint32_t {
  kTowardZero = 1,
  kDown = 2,
  kUp = 3,
  kRoundingField = 3, ///< Zero rounds to nearest.
  kToWhole = 1 << 2,
  kFlush = 1 << 3,
  kSaturate = 1 << 4,
  kSaturateFinite = 1 << 5,
  kRectify = 1 << 6,
  kPropagateNan = 1 << 7,
  kHigh = 1 << 8,
  kApproximate = 1 << 9,
};

enum class TextureShape : uint32_t { Flat, Solid, Cube };

} // namespace vx::ptx
