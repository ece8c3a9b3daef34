// The logarithm and the exponential to more bits than a double has, for the functions that are
// made of them.
#pragma once

#include "runtime/device/math/Coefficients.h"
#include "runtime/device/math/DoubleDouble.h"
#include "runtime/device/math/Tables.h"

namespace vx::device {

/// log(x / 2^lift) to about 68 bits, where x is positive and normal. By Tang's method: a table
/// takes x close to a point where the result is known, and a short polynomial does the rest.
VX_INLINE DoubleDouble longLog(double x, int64_t lift = 0) {
  // The first part has so few bits that its product with an exponent is exact.
  constexpr double kLn2Head = 0x1.62e42fefa38p-1;
  constexpr double kLn2Rest = 0x1.ef35793c7673p-45;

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

/// `x` is positive and finite.
VX_INLINE DoubleDouble longLogOfAny(double x) {
  const int64_t lift = x < kSmallestNormal ? 64 : 0;
  return longLog(x * powerOfTwo(lift), lift);
}

/// `x` is positive and normal.
VX_INLINE DoubleDouble longLog(DoubleDouble x) { return longLog(x.high) + x.low / x.high; }

/// Beyond this, in either direction, an exponential is no double.
inline constexpr double kBeyondDouble = 800;

/// x * 2^twos, in two steps, since the whole power of two may be out of range.
VX_INLINE double timesPowerOfTwo(double x, int32_t twos) {
  return x * powerOfTwo(twos >> 1) * powerOfTwo(twos - (twos >> 1));
}

/// The number (1 + growth) * 2^twos, where the first factor is from sqrt(1/2) to sqrt(2).
struct Exponential {
  DoubleDouble growth;
  int32_t twos;

  VX_INLINE DoubleDouble mantissa() const { return 1 + growth; }
  VX_INLINE double times(DoubleDouble factor) const {
    return timesPowerOfTwo((mantissa() * factor).high, twos);
  }
};

/// exp(x), whose growth has about 58 bits. `x` is within kBeyondDouble.
VX_INLINE Exponential splitExp(DoubleDouble x) {
  static constexpr InverseFactorials<13> kFromCube(3, 1);
  const double shifted = fma(x.high, kLog2E, kRounder);
  const double twos = shifted - kRounder;
  // This difference is exact.
  const double r = fma(twos, -kLn2, x.high);
  const double rTail = fma(twos, -kLn2Tail, x.low);

  const DoubleDouble halfSquare = exactProduct(r, r / 2);
  const DoubleDouble head = orderedSum(r, halfSquare.high);
  const double rest = 2 * r * halfSquare.high * horner(kFromCube.values, r);
  const double errors = fma(rTail, 1 + head.high + rest, head.low + halfSquare.low);
  return {orderedSum(head.high, rest + errors), static_cast<int32_t>(bitCast<int64_t>(shifted))};
}

} // namespace vx::device
