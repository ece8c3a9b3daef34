// The types of A and B, under PTX's names. A register holds 32 / kBits of them.
#pragma once

#include "include/cuda/vxcc/small_float.h"
#include "runtime/device/Library.h"

namespace vx::device::matrix::element {

struct f16 {
  static constexpr int kBits = 16;
  VX_INLINE static float widen(uint32_t bits) { return __vx::__binary16::__to_float(bits); }
};

struct bf16 {
  static constexpr int kBits = 16;
  VX_INLINE static float widen(uint32_t bits) { return __vx::__brain16::__to_float(bits); }
};

struct tf32 {
  static constexpr int kBits = 32;
  VX_INLINE static float widen(uint32_t bits) { return bitCast<float>(bits & 0xFFFFE000); }
};

template <int kWidth, bool kIsSigned> struct Integer {
  static constexpr int kBits = kWidth;
  static constexpr int32_t kSignBit = kIsSigned << (kBits - 1);
};

using s8 = Integer<8, true>;
using u8 = Integer<8, false>;
using s4 = Integer<4, true>;
using u4 = Integer<4, false>;
using b1 = Integer<1, false>;

} // namespace vx::device::matrix::element
