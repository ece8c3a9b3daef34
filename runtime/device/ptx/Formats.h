// PTX's floating-point types, with the modifiers that act on a source or a result. A format holds
// its values as `Stored` and computes in `Real`.
#pragma once

#include "frontend/cuda/include/vxcc/small_float.h"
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
    return Bits::__to_float(flushed(x, modifiers));
  }

  template <class From> VX_INLINE static uint16_t write(From x, Modifiers modifiers) {
    if (const uint32_t mode = modifiers & ptx::kRoundingField)
      return finish(Bits::__round(x, static_cast<__vx::__rounding>(mode)), modifiers);
    const bool isFloat = sizeof(From) == sizeof(float);
    return finish(isFloat ? Bits::__from_float(x) : Bits::__from_double(x), modifiers);
  }

  /// float has too few digits for this operation.
  VX_INLINE static uint16_t fma(uint16_t a, uint16_t b, uint16_t c, Modifiers modifiers) {
    return finish(Bits::__fma(flushed(a, modifiers), flushed(b, modifiers), flushed(c, modifiers)),
                  modifiers);
  }

private:
  VX_INLINE static uint16_t flushed(uint16_t x, Modifiers modifiers) {
    return (modifiers & ptx::kFlush) && (x & Bits::__infinity) == 0 ? x & Bits::__sign : x;
  }

  VX_INLINE static uint16_t finish(uint16_t x, Modifiers modifiers) {
    x = flushed(x, modifiers);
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
