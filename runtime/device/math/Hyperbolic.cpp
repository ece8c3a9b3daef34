// The hyperbolic functions and their inverses, expm1 and log1p. Their formulas cancel digits near
// zero, and so are worked with more of them.

#include "runtime/device/math/Precise.h"

using namespace vx::device;

namespace {

/// Below this, x^2 is lost beside 1. Above its reciprocal, 1 is lost beside x^2.
constexpr double kNegligible = 0x1p-28;

/// 2^-twos, or something that is as surely lost beside 1.
VX_INLINE double inversePowerOfTwo(int32_t twos) { return powerOfTwo(twos < 200 ? -twos : -200); }

/// For odd functions that start as x. A NaN passes too.
VX_INLINE double odd(double x, double ofSize) {
  return abs(x) >= kNegligible ? copySign(ofSize, x) : x;
}

/// The hyperbolic sine and cosine of |x|, both divided by 2^twos.
struct Hyperbola {
  DoubleDouble sine;
  DoubleDouble cosine;
  int32_t twos;
};

VX_INLINE Hyperbola hyperbolaAt(double x) {
  const Exponential power = splitExp(minNumber(abs(x), kBeyondDouble));
  const DoubleDouble rising = power.mantissa();
  const DoubleDouble falling = inversePowerOfTwo(2 * power.twos) / rising;
  return {rising - falling, rising + falling, power.twos - 1};
}

/// log(x + sqrt(x^2 + addend)), where the addend is 1 or -1 and the root is not zero.
VX_INLINE double areaOf(double x, double addend) {
  const bool isHuge = x > 1 / kNegligible;
  const DoubleDouble sum = isHuge ? x : x + sqrt(exactProduct(x, x) + addend);
  const double result = (longLog(sum.high, isHuge ? -1 : 0) + sum.low / sum.high).high;
  return isFinite(x) ? result : x;
}

double inverseSine(double x) { return odd(x, areaOf(abs(x), 1)); }

double inverseCosine(double x) {
  if (x > 1)
    return areaOf(x, -1);
  return x == 1 ? 0 : kNan<double>;
}

double inverseTangent(double x) {
  const double size = abs(x);
  if (!(size < 1))
    return size == 1 ? x * kInfinity<double> : kNan<double>;
  return odd(x, longLog(exactSum(1, size) / exactSum(1, -size)).high / 2);
}

} // namespace

extern "C" {

double __nv_sinh(double x) {
  const Hyperbola at = hyperbolaAt(x);
  return odd(x, timesPowerOfTwo(at.sine.high, at.twos));
}

double __nv_cosh(double x) {
  const Hyperbola at = hyperbolaAt(x);
  return isNan(x) ? x : timesPowerOfTwo(at.cosine.high, at.twos);
}

double __nv_tanh(double x) {
  const Hyperbola at = hyperbolaAt(x);
  return odd(x, (at.sine / at.cosine).high);
}

double __nv_expm1(double x) {
  constexpr double kRoundsToMinusOne = -50;
  const auto [growth, twos] = splitExp(minNumber(maxNumber(x, kRoundsToMinusOne), kBeyondDouble));
  const double result = (exactSum(1, -inversePowerOfTwo(twos)) + growth).high;
  return abs(x) > 0 ? timesPowerOfTwo(result, twos) : x;
}

double __nv_log1p(double x) {
  const DoubleDouble sum = exactSum(1, x);
  if (!isPositiveAndFinite(sum.high)) [[unlikely]]
    return logOutOfRange(sum.high);
  return abs(x) < kNegligible ? x - x * x / 2 : longLog(sum).high;
}

VX_UNARY(acosh, inverseCosine)
VX_UNARY(asinh, inverseSine)
VX_UNARY(atanh, inverseTangent)
}
