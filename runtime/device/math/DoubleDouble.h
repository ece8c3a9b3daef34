// Numbers of about 104 bits, as the sum of two doubles, for the few functions whose formulas lose
// digits. The operations take finite values that are far from overflow.
#pragma once

#include "runtime/device/math/Math.h"

namespace vx::device {

struct DoubleDouble {
  double high;
  double low;

  constexpr DoubleDouble(double high, double low = 0) : high(high), low(low) {}
};

/// The exact sum, if `large` has the larger exponent.
VX_INLINE DoubleDouble orderedSum(double large, double small) {
  const double sum = large + small;
  return {sum, small - (sum - large)};
}

VX_INLINE DoubleDouble exactSum(double a, double b) {
  const double sum = a + b;
  const double fromB = sum - a;
  return {sum, (a - (sum - fromB)) + (b - fromB)};
}

VX_INLINE DoubleDouble exactProduct(double a, double b) {
  const double product = a * b;
  return {product, fma(a, b, -product)};
}

VX_INLINE DoubleDouble operator-(DoubleDouble a) { return {-a.high, -a.low}; }

VX_INLINE DoubleDouble operator+(DoubleDouble a, DoubleDouble b) {
  const DoubleDouble sum = exactSum(a.high, b.high);
  return exactSum(sum.high, sum.low + (a.low + b.low));
}

VX_INLINE DoubleDouble operator-(DoubleDouble a, DoubleDouble b) { return a + -b; }

VX_INLINE DoubleDouble operator*(DoubleDouble a, DoubleDouble b) {
  const DoubleDouble product = exactProduct(a.high, b.high);
  return orderedSum(product.high, fma(a.high, b.low, fma(a.low, b.high, product.low)));
}

VX_INLINE DoubleDouble operator/(DoubleDouble a, DoubleDouble b) {
  const double quotient = a.high / b.high;
  const double remainder = fma(-quotient, b.low, fma(-quotient, b.high, a.high) + a.low);
  return orderedSum(quotient, remainder / b.high);
}

VX_INLINE DoubleDouble sqrt(DoubleDouble a) {
  const double root = sqrt(a.high);
  return orderedSum(root, (fma(-root, root, a.high) + a.low) / (2 * root));
}

/// `x` is positive and finite.
[[gnu::noinline]] inline DoubleDouble preciseLog(double x) {
  constexpr int kLastPower = 41;
  const auto [mantissa, exponent] = splitAnyNearOne(x);

  // log((1 + s) / (1 - s)) = 2 (s + s^3 / 3 + s^5 / 5 + ...)
  const DoubleDouble s = (mantissa - 1) / exactSum(mantissa, 1);
  const DoubleDouble square = s * s;
  DoubleDouble series = 0;
  for (int power = kLastPower; power > 0; power -= 2)
    series = series * square + DoubleDouble(2) / power;
  return DoubleDouble(kLn2, kLn2Tail) * static_cast<double>(exponent) + s * series;
}

} // namespace vx::device
