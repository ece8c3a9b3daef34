// erf and its relatives: the complement, scaled or not, the inverses and the normal distribution.

#include "runtime/device/math/Precise.h"

using namespace vx::device;

namespace {

constexpr DoubleDouble kOneOverSqrtPi = {0x1.20dd750429b6dp-1, 0x1.1ae3a914fed80p-57};

/// exp(x^2) erfc(x), for x that is not negative.
double scaledErfcOfSize(double x) {
  constexpr double kEndOfTable = 8;
  constexpr int kAsymptoticTerms = 18;
  if (x <= kEndOfTable)
    return piecewise(kErfcx, x);

  // (1 - 1 / (2 x^2) + 1 * 3 / (2 x^2)^2 - ...) / (x sqrt(pi))
  const double step = -0.5 / (x * x);
  double tail = 0;
  for (int k = kAsymptoticTerms; k > 0; --k)
    tail = (2 * k - 1) * step * (1 + tail);
  return (kOneOverSqrtPi.high + fma(kOneOverSqrtPi.high, tail, kOneOverSqrtPi.low)) / x;
}

double scaledErfc(double x) {
  const double ofSize = scaledErfcOfSize(abs(x));
  if (!(x < 0))
    return ofSize;
  const DoubleDouble square = exactProduct(x, x);
  const double twice = 2 * __nv_exp(square.high);
  return isFinite(twice) ? twice + fma(twice, square.low, -ofSize) : twice;
}

/// erf(x), for |x| up to 1.
VX_INLINE DoubleDouble erfNearZero(double x) {
  const DoubleDouble square = exactProduct(x, x);
  return (2 * kOneOverSqrtPi + square * horner(kErfTail, square.high)) * x;
}

/// erfc(|x|)
VX_INLINE double erfcOfSize(double x) {
  constexpr double kRoundsToZero = 28;
  const double size = minNumber(abs(x), kRoundsToZero);
  return splitExp(-exactProduct(size, size)).times(scaledErfcOfSize(size));
}

double errorFunction(double x) {
  return copySign(abs(x) > 1 ? 1 - erfcOfSize(x) : erfNearZero(x).high, x);
}

double complement(double x) {
  if (!(abs(x) > 0.75))
    return (1 - erfNearZero(x)).high;
  const double ofSize = erfcOfSize(x);
  return x < 0 ? 2 - ofSize : ofSize;
}

/// erfinv(x), given also 1 - x^2, which the callers know better than x could tell.
double inverseErfGiven(double x, double oneMinusSquare) {
  if (!(oneMinusSquare > 0))
    return oneMinusSquare == 0 ? copySign(kInfinity<double>, x) : kNan<double>;
  return x * piecewise(kInverseErf, sqrt(abs(__nv_log(oneMinusSquare))));
}

double inverseErf(double x) { return inverseErfGiven(x, fma(-x, x, 1.0)); }
double inverseErfc(double c) { return inverseErfGiven(1 - c, c * (2 - c)); }

double normalDistribution(double x) {
  constexpr double kRoundsToZero = -39;
  if (!(x < -1 && x > kRoundsToZero))
    return __nv_erfc(-x * kSqrtHalf) / 2;
  // In the tail erfc magnifies the rounding of its argument by 2 z^2, so that is put right.
  const DoubleDouble z = DoubleDouble(kSqrtHalf, kSqrtHalfTail) * -x;
  const double tail = __nv_erfc(z.high);
  return fma(tail, -2 * z.high * z.low, tail) / 2;
}

double inverseNormalDistribution(double p) { return 0 - 2 * kSqrtHalf * inverseErfc(2 * p); }

} // namespace

extern "C" {
double __nv_erf(double x) { return errorFunction(x); }
VX_UNARY(erfc, complement)
VX_UNARY(erfcx, scaledErfc)
VX_UNARY(erfinv, inverseErf)
VX_UNARY(erfcinv, inverseErfc)
VX_UNARY(normcdf, normalDistribution)
VX_UNARY(normcdfinv, inverseNormalDistribution)
}
