// The exponentials, the natural logarithm and the cube root in double.

#include "runtime/device/math/Precise.h"

using namespace vx::device;

namespace {

/// exp(x * (factor + factorTail)), where the factor is from 1/2 to 3.
VX_INLINE double exponential(double x, double factor, double factorTail) {
  const double within = bounded(x, kBeyondDouble / factor);
  const double shifted = fma(within, factor * kLog2E, kRounder);
  const double twos = shifted - kRounder;
  const DoubleDouble product = exactProduct(within, factor);
  const double rough = fma(twos, -kLn2, product.high);
  const double tail =
      factor == 1 ? twos * -kLn2Tail : fma(twos, -kLn2Tail, fma(within, factorTail, product.low));
  const double rest = rough + tail;
  const DoubleDouble head = orderedSum(1, rough);
  const double result = head.high + fma(rest * rest, horner(kExpWideTail, rest), head.low + tail);
  // In two steps, since the whole power of two may be out of range.
  const auto exponent = static_cast<int32_t>(bitCast<int64_t>(shifted));
  return result * powerOfTwo(exponent >> 1) * unlessNan(x, powerOfTwo(exponent - (exponent >> 1)));
}

double naturalLog(double x) {
  // With s = f / (2 + f), log(1 + f) = 2 s + 2 s^3 / 3 + ... = f - s (f - 2 s^2 / 3 - ...)
  if (!isPositiveAndFinite(x)) [[unlikely]]
    return logOutOfRange(x);
  const auto [mantissa, exponent] = splitAnyNearOne(x);
  const double f = mantissa - 1;
  const double s = f / (2 + f);
  const double halfSquare = f * f / 2;
  const auto twos = static_cast<double>(exponent);
  const double small =
      fma(s, fma(s * s, horner(kLogRatioTail, s * s), halfSquare), twos * kLn2Tail);
  return fma(twos, kLn2, f - (halfSquare - small));
}

double cubeRoot(double x) {
  constexpr int kHalleySteps = 2;
  const auto [mantissa, exponent] = splitAnyNearOne(abs(x));
  const int32_t third = static_cast<int32_t>(exponent) / 3;
  const double cube = mantissa * powerOfTwo(exponent - 3 * third);

  // A number's bits are nearly its logarithm, which gives the root to 6%.
  auto root = bitCast<double>(bitCast<uint64_t>(cube) / 3 + bitCast<uint64_t>(1.0) / 3 * 2);
#pragma unroll
  for (int step = 0; step < kHalleySteps; ++step) {
    const double reached = root * root * root;
    root *= (reached + 2 * cube) / (2 * reached + cube);
  }
  root += (cube - exactProduct(root, root) * root).high / (3 * root * root);
  return isPositiveAndFinite(abs(x)) ? copySign(root * powerOfTwo(third), x) : x;
}

double reciprocalCubeRoot(double x) {
  const double estimate = 1 / cubeRoot(x);
  if (x == 0 || !isFinite(x))
    return estimate;
  // One of Newton's steps. In this order no product overflows or underflows.
  const DoubleDouble root = estimate;
  const double error = (1 - root * x * root * root).high;
  return estimate + estimate * error / 3;
}

} // namespace

extern "C" {

double __nv_exp(double x) { return exponential(x, 1, 0); }
double __nv_exp10(double x) { return exponential(x, 0x1.26bb1bbb55516p+1, -0x1.f48ad494ea3e9p-53); }
double __nv_exp2(double x) { return exponential(x, kLn2, kLn2Tail); }
double __nv_log(double x) { return naturalLog(x); }

VX_UNARY(cbrt, cubeRoot)
VX_UNARY(rcbrt, reciprocalCubeRoot)
}
