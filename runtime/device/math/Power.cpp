// pow, log2 and log10 in double, by Tang's method: a table takes the argument close to a point
// where the result is known, and a short polynomial does the rest.
//
// A power multiplies the error of its logarithm by up to 700, so that is found to about 68 bits.
// Whatever is not a normal number, in the base or the result, is left to libclc.

#include "runtime/device/math/Coefficients.h"
#include "runtime/device/math/DoubleDouble.h"
#include "runtime/device/math/Tables.h"

using namespace vx::device;

// libclc mangles its names as C++ does.
double pow(double, double);

namespace {

/// The first part has so few bits that its product with an exponent is exact.
constexpr double kLn2Head = 0x1.62e42fefa38p-1;
constexpr double kLn2Rest = 0x1.ef35793c7673p-45;

/// log(x / 2^lift), where x is positive and normal.
VX_INLINE DoubleDouble longLog(double x, int64_t lift = 0) {
  const auto bits = bitCast<uint64_t>(x);
  const uint64_t fromStart = bits - kLogTableStart;
  const int64_t exponent = static_cast<int64_t>(fromStart) >> kFractionBits;
  const auto mantissa = bitCast<double>(bits - (static_cast<uint64_t>(exponent) << kFractionBits));
  const LogPoint &point = kLogPoints[(fromStart >> (kFractionBits - kTableBits)) % kTableSize];

  // The table's values are rounded so that these two are exact.
  const auto twos = static_cast<double>(static_cast<int32_t>(exponent - lift));
  const double known = fma(twos, kLn2Head, point.logHead);
  const double r = fma(mantissa, point.inverse, -1.0);

  const DoubleDouble square = exactProduct(r, -r / 2);
  const DoubleDouble linear = orderedSum(known, r);
  const DoubleDouble sum = orderedSum(linear.high, square.high);
  const double errors = fma(twos, kLn2Rest, point.logRest) + linear.low + square.low + sum.low;
  return orderedSum(sum.high, fma(r * square.high, horner(kLogTail, r), errors));
}

/// The result must be normal.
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

/// libclc overflows on the way for exponents this large, which act as infinities anyway.
[[gnu::noinline, gnu::cold]] double unusualPower(double x, double y) {
  return pow(x, abs(y) >= 0x1p63 ? y * kInfinity<double> : y);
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
  const int64_t lift = x < kSmallestNormal ? 64 : 0;
  return (longLog(x * powerOfTwo(lift), lift) * factor).high;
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
