// The gamma function and its logarithm. The former is the exponential of Stirling's series, which
// for a result correct to the last bits must itself be correct to about 64.

#include "runtime/device/math/Precise.h"

using namespace vx::device;

namespace {

constexpr double kTiny = 0x1p-60;
constexpr double kStirlingFrom = 12;
constexpr double kLargestExactFactorial = 22;
constexpr double kOverflowsFrom = 172;
constexpr double kUnderflowsFrom = -190;

/// log(gamma(x)), for x from kStirlingFrom.
DoubleDouble stirling(DoubleDouble x) {
  constexpr DoubleDouble kHalfLogTwoPi = {0x1.d67f1c864beb5p-1, -0x1.65b5a1b7ff5dfp-55};
  // B(2k) / (2k (2k - 1)), where B are the Bernoulli numbers.
  static constexpr double kSeries[] = {-3617.0 / 122400, 1.0 / 156,  -691.0 / 360360, 1.0 / 1188,
                                       -1.0 / 1680,      1.0 / 1260, -1.0 / 360,      1.0 / 12};
  const double series = horner(kSeries, 1 / (x.high * x.high)) / x.high;
  return (x - 0.5) * longLog(x) - x + kHalfLogTwoPi + series;
}

/// factor * exp(x), where exp(x) alone may be out of range.
double timesExp(DoubleDouble factor, DoubleDouble x) {
  const Exponential power = splitExp(x);
  return __nv_ldexp((factor * power.mantissa()).high, power.twos);
}

[[gnu::noinline]] double gamma(double x) {
  if (abs(x) < kTiny)
    return 1 / x;
  if (!(x < kOverflowsFrom))
    return x * kInfinity<double>;
  if (x < 0 && isWhole(x))
    return kNan<double>;

  if (isWhole(x) && x <= kLargestExactFactorial + 1) {
    double factorial = 1;
    for (int k = 2; k < x; ++k)
      factorial *= k;
    return factorial;
  }

  // gamma(x) gamma(-x) = -pi / (x sin(pi x))
  if (x <= -kStirlingFrom) {
    const DoubleDouble factor = DoubleDouble(kPi, kPiTail) / exactProduct(-x, __nv_sinpi(x));
    return x < kUnderflowsFrom ? copySign(0.0, factor.high) : timesExp(factor, -stirling(-x));
  }

  // gamma(x) = gamma(x + 1) / x
  DoubleDouble shifted = x;
  DoubleDouble product = 1;
  for (; shifted.high < kStirlingFrom; shifted = shifted + 1)
    product = product * shifted;
  return timesExp(1 / product, stirling(shifted));
}

/// log(gamma(x)), for x between kTiny and its reciprocal.
DoubleDouble logGammaOfModest(double x) {
  constexpr DoubleDouble kSlopeAtTwo = {0x1.b0ee6072093cep-2, 0x1.6cb90701fbfabp-58};
  if (x >= kStirlingFrom)
    return stirling(x);

  // From the series about 2, by gamma(x + 1) = x gamma(x). So the zeros at 1 and 2 lose no digits.
  const double nearest = roundToWhole<Rounding::Nearest>(x);
  const double t = x - nearest;
  DoubleDouble above = 1;
  for (int whole = 2; whole < nearest; ++whole)
    above = above * exactSum(whole, t);
  const DoubleDouble below = nearest == 0 ? exactSum(1, t) * t : x;
  const DoubleDouble log = nearest < 2 ? -longLog(below) : longLog(above);
  return (kSlopeAtTwo + exactProduct(t, horner(kLogGammaTail, t))) * t + log;
}

[[gnu::noinline]] double logGamma(double x) {
  const double size = abs(x);
  if (!isFinite(x))
    return size;
  if (x <= 0 && isWhole(x))
    return kInfinity<double>;
  if (size < kTiny)
    return -longLogOfAny(size).high;
  if (size > 1 / kTiny)
    return x * (longLog(x) - 1).high;

  const DoubleDouble ofSize = logGammaOfModest(size);
  if (x > 0)
    return ofSize.high;
  return (longLog(DoubleDouble(kPi, kPiTail) / exactProduct(size, abs(__nv_sinpi(x)))) - ofSize)
      .high;
}

} // namespace

extern "C" {
VX_UNARY(lgamma, logGamma)
VX_UNARY(tgamma, gamma)
}
