// The gamma function. It is the exponential of Stirling's series, which for a result correct to
// the last bits must itself be correct to about 64. (libclc's uses 53, and loses ten of them.)

#include "runtime/device/math/DoubleDouble.h"
#include "runtime/device/math/Polynomial.h"

using namespace vx::device;

namespace {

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
  const DoubleDouble log = preciseLog(x.high) + x.low / x.high;
  return (x - 0.5) * log - x + kHalfLogTwoPi + horner(kSeries, 1 / (x.high * x.high)) / x.high;
}

/// factor * exp(x), where exp(x) alone may be out of range.
double timesExp(DoubleDouble factor, DoubleDouble x) {
  const int32_t twos = toInteger<int32_t, Rounding::Nearest>(x.high / kLn2);
  const DoubleDouble rest = x - DoubleDouble(kLn2, kLn2Tail) * twos;
  return __nv_ldexp((factor * (exactSum(1, __nv_expm1(rest.high)) + rest.low)).high, twos);
}

[[gnu::noinline]] double gamma(double x) {
  if (abs(x) < 0x1p-60)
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

} // namespace

extern "C" {
VX_UNARY(tgamma, gamma)
}
