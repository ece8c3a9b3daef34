// What the files of the maths library share: constants, and the functions that they build on.
#pragma once

#include "runtime/device/Float.h"

extern "C" {
double __nv_erfc(double);
double __nv_exp(double);
double __nv_ldexp(double, int);
double __nv_log(double);
double __nv_sinpi(double);
void __nv_sincos(double, double *, double *);
int __nv_ilogb(double);
}

/// Defines __nv_NAME in double, and __nv_NAMEf as that result rounded to float.
#define VX_UNARY(name, function)                                                                   \
  double __nv_##name(double x) { return function(x); }                                             \
  float __nv_##name##f(float x) { return __nv_##name(x); }

namespace vx::device {

inline constexpr double kPi = 0x1.921fb54442d18p+1;
inline constexpr double kPiTail = 0x1.1a62633145c07p-53;
inline constexpr double kLn2 = 0x1.62e42fefa39efp-1;
inline constexpr double kLn2Tail = 0x1.abc9e3b39803fp-56;
inline constexpr double kLog2E = 0x1.71547652b82fep+0;
inline constexpr double kSqrtHalf = 0x1.6a09e667f3bcdp-1;
inline constexpr double kSqrtHalfTail = -0x1.bdd3413b26456p-55;

/// Adding this rounds a number to a whole one, and leaves that in the low 32 bits of the sum. Its
/// last digit has it loaded by one instruction, where a simpler value is built by three.
inline constexpr double kRounder = 0x1.80001p52;

inline constexpr double kSmallestNormal = 0x1p-1022;
inline constexpr int kFractionBits = 52;
inline constexpr int kExponentBias = 1023;

template <class T> VX_INLINE bool isFinite(T x) { return abs(x) < kInfinity<T>; }
template <class T> VX_INLINE bool isPositiveAndFinite(T x) {
  return __builtin_isfpclass(x, __FPCLASS_POSNORMAL | __FPCLASS_POSSUBNORMAL);
}
template <class T> VX_INLINE bool isInfinite(T x) { return abs(x) == kInfinity<T>; }
template <class T> VX_INLINE bool isWhole(T x) { return roundToWhole<Rounding::Nearest>(x) == x; }

/// For odd functions whose formulas lose the sign of a zero.
VX_INLINE double keepingZero(double x, double result) { return x == 0 ? x : result; }

/// The exponent is that of a normal number.
VX_INLINE double powerOfTwo(int64_t exponent) {
  return bitCast<double>(static_cast<uint64_t>(exponent + kExponentBias) << kFractionBits);
}

/// `x` within the limit. A NaN is lost, and unlessNan brings it back.
template <class T> VX_INLINE T bounded(T x, T limit) {
  return minNumber(maxNumber(x, -limit), limit);
}

template <class T> VX_INLINE double unlessNan(T x, double result) {
  return bitCast<double>(bitCast<uint64_t>(result) | -uint64_t{isNan(x)});
}

/// A number as mantissa * 2^exponent, with the mantissa between sqrt(1/2) and sqrt(2).
struct NearOne {
  double mantissa;
  int64_t exponent;
};

/// `x` is positive and normal.
VX_INLINE NearOne splitNearOne(double x) {
  const auto bits = bitCast<uint64_t>(x);
  const int64_t exponent =
      static_cast<int64_t>(bits - bitCast<uint64_t>(kSqrtHalf)) >> kFractionBits;
  return {bitCast<double>(bits - (static_cast<uint64_t>(exponent) << kFractionBits)), exponent};
}

/// `x` is positive and finite.
VX_INLINE NearOne splitAnyNearOne(double x) {
  const int64_t lift = x < kSmallestNormal ? 64 : 0;
  const NearOne lifted = splitNearOne(x * powerOfTwo(lift));
  return {lifted.mantissa, lifted.exponent - lift};
}

/// Any logarithm of a number that is not both positive and finite.
VX_INLINE double logOutOfRange(double x) {
  if (x == 0)
    return -kInfinity<double>;
  return x > 0 ? x : kNan<double>;
}

} // namespace vx::device
