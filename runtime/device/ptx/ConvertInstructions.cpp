// PTX's cvt, wherever a floating-point type takes part.

#include "runtime/device/ptx/Formats.h"

using namespace vx;
using namespace vx::device;

namespace {

template <class Format> constexpr bool kIsSmall = sizeof(typename Format::Stored) == 2;

/// In cvt, ftz concerns only float.
template <class Format> VX_INLINE Modifiers modifiersFor(Modifiers modifiers) {
  return sizeof(typename Format::Stored) == sizeof(float) ? modifiers : modifiers & ~ptx::kFlush;
}

template <class To, class From>
VX_INLINE auto betweenFloats(typename From::Stored source, Modifiers modifiers) {
  // Whatever the manual says, NVIDIA's devices do not flush a float on its way to a half.
  auto x = From::read(source, __is_same(To, format::f16) ? 0 : modifiersFor<From>(modifiers));
  if constexpr (kIsSmall<To> && sizeof x == sizeof(double))
    if (isNan(x))
      return To::narrowNan(x);
  if (modifiers & ptx::kToWhole) {
    x = withRounding(modifiers, [x]<Rounding kMode> { return roundToWhole<kMode>(x); });
    modifiers &= ~ptx::kRoundingField;
  }
  return To::write(x, modifiersFor<To>(modifiers));
}

template <class To, class Integer> VX_INLINE auto integerToFloat(Integer n, Modifiers modifiers) {
  if constexpr (kIsSmall<To> && sizeof(Integer) < sizeof(int32_t))
    return To::write(static_cast<float>(n), modifiersFor<To>(modifiers));
  else if constexpr (kIsSmall<To>)
    return To::write(__vx::__integer_to_odd(n), modifiersFor<To>(modifiers));
  else
    return To::write(
        withRounding(modifiers,
                     [n]<Rounding kMode> { return fromInteger<typename To::Real, kMode>(+n); }),
        modifiers);
}

/// It saturates. NaN gives 0, or only the top bit if either type has 64 bits.
template <class Integer, class From>
VX_INLINE Integer floatToInteger(typename From::Stored source, Modifiers modifiers) {
  using Word = decltype(+Integer{});
  constexpr auto kTopBit = static_cast<Integer>(uint64_t{1} << (8 * sizeof(Integer) - 1));
  constexpr Integer kLowest = Integer(-1) < 0 ? kTopBit : 0;
  constexpr Integer kForNan = sizeof(Integer) == 8 || sizeof(source) == 8 ? kTopBit : 0;

  const auto x = From::read(source, modifiersFor<From>(modifiers));
  const Word word =
      withRounding(modifiers, [x]<Rounding kMode> { return toInteger<Word, kMode>(x); });
  return isNan(x) ? kForNan : clamp<Word>(word, kLowest, static_cast<Integer>(~kLowest));
}

// e4m3 has no infinity: the code after the largest number is its only NaN.
using e4m3 = __vx::__float_format<4, 3, 0x7E>;
using e5m2 = __vx::__float_format<5, 2, 0x7B>;

/// It always saturates. Out of line, since a kernel may convert hundreds of values.
template <class Byte> [[gnu::noinline]] uint32_t roundToByte(float x) {
  const uint32_t code = Byte::__round(x, __vx::__to_nearest);
  const bool overflows = !isNan(x) && Byte::__magnitude(code) > Byte::__largest;
  return overflows ? (code & Byte::__sign) | Byte::__largest : code;
}

template <class Byte> VX_INLINE uint8_t floatToByte(float x, Modifiers modifiers) {
  const uint32_t code = roundToByte<Byte>(x);
  return (modifiers & ptx::kRectify) && (code & Byte::__sign) ? 0 : code;
}

} // namespace

#define VX_WITH_FLOAT(to, from)                                                                    \
  VX_PTX(format::to::Stored, cvt_##to##_##from)(format::from::Stored x, Modifiers modifiers) {     \
    return betweenFloats<format::to, format::from>(x, modifiers);                                  \
  }
#define VX_WITH_INTEGER(type, name, Integer)                                                       \
  VX_PTX(format::type::Stored, cvt_##type##_##name)(Integer n, Modifiers modifiers) {              \
    return integerToFloat<format::type>(n, modifiers);                                             \
  }                                                                                                \
  VX_PTX(Integer, cvt_##name##_##type)(format::type::Stored x, Modifiers modifiers) {              \
    return floatToInteger<Integer, format::type>(x, modifiers);                                    \
  }
#define VX_WITH_INTEGERS(type, bits)                                                               \
  VX_WITH_INTEGER(type, s##bits, int##bits##_t)                                                    \
  VX_WITH_INTEGER(type, u##bits, uint##bits##_t)

#define VX_CONVERSIONS(type)                                                                       \
  VX_WITH_FLOAT(type, f16)                                                                         \
  VX_WITH_FLOAT(type, bf16)                                                                        \
  VX_WITH_FLOAT(type, f32)                                                                         \
  VX_WITH_FLOAT(type, f64)                                                                         \
  VX_WITH_INTEGERS(type, 8)                                                                        \
  VX_WITH_INTEGERS(type, 16)                                                                       \
  VX_WITH_INTEGERS(type, 32)                                                                       \
  VX_WITH_INTEGERS(type, 64)

VX_CONVERSIONS(f16)
VX_CONVERSIONS(bf16)
VX_CONVERSIONS(f32)
VX_CONVERSIONS(f64)

#define VX_BYTE_CONVERSIONS(type)                                                                  \
  VX_PTX(uint8_t, cvt_##type##_f32)(float x, Modifiers modifiers) {                                \
    return floatToByte<type>(x, modifiers);                                                        \
  }                                                                                                \
  VX_PTX(uint8_t, cvt_##type##_f16)(uint16_t x, Modifiers modifiers) {                             \
    return floatToByte<type>(format::f16::read(x, 0), modifiers);                                  \
  }                                                                                                \
  VX_PTX(uint16_t, cvt_f16_##type)(uint8_t x, Modifiers modifiers) {                               \
    return format::f16::write(type::__widen(x), modifiers);                                        \
  }

VX_BYTE_CONVERSIONS(e4m3)
VX_BYTE_CONVERSIONS(e5m2)

/// tf32 is a float whose low 13 bits are ignored. Halfway cases go away from zero.
VX_PTX(uint32_t, cvt_tf32_f32)(float x, Modifiers modifiers) {
  constexpr uint32_t kUnit = 1U << 13;
  const auto bits = bitCast<uint32_t>(x);
  const uint32_t rounded = (bits + (__builtin_isfinite(x) ? kUnit / 2 : 0)) & -kUnit;
  const bool isClamped =
      (modifiers & ptx::kSaturateFinite) && !__builtin_isfinite(bitCast<float>(rounded));
  return isClamped ? rounded - kUnit : rounded;
}
