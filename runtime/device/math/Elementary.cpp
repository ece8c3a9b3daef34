// The elementary functions in double, from libclc with its defects mended, and the rarer ones in
// float by way of them.

#include "runtime/device/math/Coefficients.h"
#include "runtime/device/math/DoubleDouble.h"

using namespace vx::device;

// libclc mangles its names as C++ does.
double acos(double), acosh(double), asin(double), asinh(double), atan(double), atanh(double);
double cosh(double), sinh(double), tanh(double), expm1(double);
double log1p(double), cbrt(double);
double erf(double), erfc(double), lgamma(double);
double atan2(double, double);

namespace {

/// exp(x * (factor + factorTail)), where the factor is from 1/2 to 3. libclc's take twice as long.
VX_INLINE double exponential(double x, double factor, double factorTail) {
  constexpr double kBeyondDouble = 800;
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

/// libclc's is off by up to one and a half places.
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

double reciprocalCubeRoot(double x) {
  const double estimate = 1 / cbrt(x);
  if (x == 0 || !isFinite(x))
    return estimate;
  // One of Newton's steps. In this order no product overflows or underflows.
  const DoubleDouble root = estimate;
  const double error = (1 - root * x * root * root).high;
  return estimate + estimate * error / 3;
}

} // namespace

extern "C" {

double __nv_acos(double x) { return acos(x); }
double __nv_asin(double x) { return keepingZero(x, asin(x)); }
double __nv_atan(double x) { return keepingZero(x, atan(x)); }
double __nv_atan2(double y, double x) { return atan2(y, x); }
double __nv_cosh(double x) { return cosh(x); }
double __nv_erf(double x) { return keepingZero(x, erf(x)); }
double __nv_exp(double x) { return exponential(x, 1, 0); }
double __nv_exp10(double x) { return exponential(x, 0x1.26bb1bbb55516p+1, -0x1.f48ad494ea3e9p-53); }
double __nv_exp2(double x) { return exponential(x, kLn2, kLn2Tail); }
double __nv_expm1(double x) { return keepingZero(x, expm1(x)); }
double __nv_log(double x) { return naturalLog(x); }
double __nv_log1p(double x) { return log1p(x); }
double __nv_sinh(double x) { return sinh(x); }
double __nv_tanh(double x) { return tanh(x); }

VX_UNARY(acosh, acosh)
VX_UNARY(asinh, asinh)
VX_UNARY(atanh, atanh)
VX_UNARY(cbrt, cbrt)
VX_UNARY(erfc, erfc)
VX_UNARY(lgamma, lgamma)
VX_UNARY(rcbrt, reciprocalCubeRoot)
}
