// PTX's floating-point types, with the modifiers that act on a source or a result. A format holds
// its values as `Stored` and computes in `Real`.
#pragma once

#include "include/cuda/vxcc/small_float.h"
#include "runtime/device/Float.h"
#include "runtime/device/ptx/Ptx.h"

namespace vx::device {

/// Calls action<mode>() with the rounding mode that the modifiers name.
template <class Action> VX_INLINE auto withRounding(Modifiers modifiers, Action action) {
  switch (modifiers & ptx::kRoundingField) {
  case ptx::kTowardZero:
    return action.template operator()<Rounding::TowardZero>();
  case ptx::kDown:
    return action.template operator()<Rounding::Down>();
  case ptx::kUp:
    return action.template operator()<Rounding::Up>();
  default:
    return action.template operator()<Rounding::Nearest>();
  }
}

template <class T> struct NativeFormat {
  using Stored = T;
  using Real = T;

  VX_INLINE static T read(T x, Modifiers modifiers) {
    if (!(modifiers & ptx::kFlush))
      return x;
    if constexpr (sizeof(T) == sizeof(float))
      return flush(x);
    return abs(x) < __DBL_MIN__ ? copySign(T{0}, x) : x;
  }

  template <class From> VX_INLINE static T write(From x, Modifiers modifiers) {
    T result = static_cast<T>(x);
    if constexpr (sizeof(From) > sizeof(T))
      result = withRounding(modifiers, [x]<Rounding kMode> { return narrow<T, kMode>(x); });
    result = read(result, modifiers);
    return modifiers & ptx::kSaturate ? saturate(result) : result;
  }
};

template <class Bits> struct SmallFormat {
  using Stored = uint16_t;
  using Real = float;

  VX_INLINE static float read(uint16_t x, Modifiers modifiers) {
    const bool isFlushed = (modifiers & ptx::kFlush) && (x & Bits::__infinity) == 0;
    return Bits::__to_float(isFlushed ? x & Bits::__sign : x);
  }

  template <class From> VX_INLINE static uint16_t write(From x, Modifiers modifiers) {
    if (const uint32_t mode = modifiers & ptx::kRoundingField)
      return finish(Bits::__round(x, static_cast<__vx::__rounding>(mode)), x, modifiers);
    const bool isFloat = sizeof(From) == sizeof(float);
    return finish(isFloat ? Bits::__from_float(x) : Bits::__from_double(x), x, modifiers);
  }

  /// float has too few digits for this operation.
  VX_INLINE static uint16_t fma(uint16_t a, uint16_t b, uint16_t c, Modifiers modifiers) {
    if (!(modifiers & ptx::kFlush))
      return finish(Bits::__fma(a, b, c), 0.0F, modifiers);
    const double product = double{read(a, modifiers)} * read(b, modifiers);
    return write(__vx::__sum_rounded_to_odd(product, read(c, modifiers)), modifiers);
  }

  /// Converting a NaN from double keeps its sign and its leading bits.
  VX_INLINE static uint16_t narrowNan(double nan) {
    const auto bits = bitCast<uint64_t>(nan);
    const uint32_t fraction = bits % (uint64_t{1} << 52) * kSmallestNormal >> 52;
    return (bits >> 48 & Bits::__sign) | Bits::__infinity | kSmallestNormal / 2 | fraction;
  }

private:
  static constexpr uint32_t kSmallestNormal = Bits::__sign - Bits::__infinity;

  /// ftz flushes what would be subnormal if it were rounded with all of the format's digits.
  template <class From>
  VX_INLINE static uint16_t finish(uint16_t x, From exact, Modifiers modifiers) {
    if ((modifiers & ptx::kFlush) &&
        abs(exact) < Bits::__to_float(kSmallestNormal) * (1 - 0.25F / kSmallestNormal))
      x &= Bits::__sign;
    if (modifiers & ptx::kSaturateFinite)
      x -= Bits::__magnitude(x) == Bits::__infinity;
    if (modifiers & ptx::kRectify)
      x = Bits::__rectify(x);
    return modifiers & ptx::kSaturate ? Bits::__saturate(x) : x;
  }
};

/// Under PTX's names, so that macros can paste them.
namespace format {
using f16 = SmallFormat<__vx::__binary16>;
using bf16 = SmallFormat<__vx::__brain16>;
using f32 = NativeFormat<float>;
using f64 = NativeFormat<double>;
} // namespace format

} // namespace vx::device
