// pow, log2 and log10 in double. A power multiplies the error of its logarithm by up to 700, so
// that is found to about 68 bits.

#include "runtime/device/math/Precise.h"

using namespace vx::device;

namespace {

/// By Tang's method, like longLog. The result must be normal.
VX_INLINE double longExp(DoubleDouble x) {
  constexpr double kStep = kLn2 / kTableSize;
  constexpr double kStepTail = kLn2Tail / kTableSize;
  const double shifted = fma(x.high, kLog2E * kTableSize, kRounder);
  const double steps = shifted - kRounder;
  const double r = fma(steps, -kStep, x.high) + fma(steps, -kStepTail, x.low);

  const auto number = bitCast<uint64_t>(shifted);
  const ExpPoint &point = kExpPoints[number % kTableSize];
  const double growth = fma(r * r, horner(kExpTail, r), r + point.relativeRest);
  const double result = fma(point.value, growth, point.value);
  return bitCast<double>(bitCast<uint64_t>(result) + (number >> kTableBits << kFractionBits));
}

/// |x|^y, where neither is a NaN and y is not zero.
VX_INLINE double anyMagnitude(double size, double y) {
  const double extreme = (size < 1) == (y < 0) ? kInfinity<double> : 0;
  if (size == 1)
    return 1;
  if (!isPositiveAndFinite(size))
    return extreme;
  const DoubleDouble log = longLogOfAny(size);
  return abs(y * log.high) < kBeyondDouble ? splitExp(log * y).times(1) : extreme;
}

/// For a base or a result that is not a normal number.
[[gnu::noinline, gnu::cold]] double unusualPower(double x, double y) {
  if (x == 1 || y == 0)
    return 1;
  if (isNan(x) || isNan(y) || (x < 0 && isFinite(x) && !isWhole(y)))
    return kNan<double>;
  const double magnitude = anyMagnitude(abs(x), y);
  return isWhole(y) && !isWhole(y / 2) ? copySign(magnitude, x) : magnitude;
}

[[gnu::noinline]] double power(double x, double y) {
  constexpr double kKeepsNormal = 704;
  const DoubleDouble log = longLog(abs(x));
  const DoubleDouble product = exactProduct(y, log.high);
  if (!(__builtin_isnormal(x) & (abs(product.high) < kKeepsNormal))) [[unlikely]]
    return unusualPower(x, y);
  const double magnitude = longExp({product.high, fma(y, log.low, product.low)});
  if (x > 0) [[likely]]
    return magnitude;
  if (!isWhole(y))
    return kNan<double>;
  return isWhole(y / 2) ? magnitude : -magnitude;
}

VX_INLINE double scaledLog(double x, DoubleDouble factor) {
  if (!isPositiveAndFinite(x)) [[unlikely]]
    return logOutOfRange(x);
  return (longLogOfAny(x) * factor).high;
}

} // namespace

extern "C" {

/// Squares are common enough to deserve a test, which folds when the exponent is a constant.
double __nv_pow(double x, double y) { return y == 2 ? x * x : power(x, y); }
double __nv_powi(double x, int32_t n) { return __nv_pow(x, n); }

double __nv_log2(double x) { return scaledLog(x, {kLog2E, 0x1.777d0ffda0d24p-56}); }
double __nv_log10(double x) { return scaledLog(x, {0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57}); }
double VX_NVVM(lg2_approx_d)(double x) { return __nv_log2(x); }
}
