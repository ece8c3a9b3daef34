// The elementary functions in double, from libclc with its defects mended, and the rarer ones in
// float by way of them.

#include "runtime/device/math/DoubleDouble.h"
#include "runtime/device/math/Polynomial.h"

using namespace vx::device;

// libclc mangles its names as C++ does.
double acos(double), acosh(double), asin(double), asinh(double), atan(double), atanh(double);
double cosh(double), sinh(double), tanh(double), exp2(double), exp10(double), expm1(double);
double log2(double), log10(double), log1p(double), cbrt(double);
double erf(double), erfc(double), lgamma(double);
double atan2(double, double), pow(double, double);

namespace {

/// libclc's takes four times as long.
double exponential(double x) {
  static constexpr InverseFactorials<12> kSeries(2, 1);
  constexpr double kBeyondDouble = 800;
  const double bounded = abs(x) > kBeyondDouble ? copySign(kBeyondDouble, x) : x;
  const double shifted = fma(bounded, kLog2E, kRounder);
  const double twos = shifted - kRounder;
  const double rough = fma(twos, -kLn2, bounded);
  const double tail = twos * -kLn2Tail;
  const double rest = rough + tail;
  const DoubleDouble head = orderedSum(1, rough);
  const double result = head.high + fma(rest * rest, horner(kSeries.values, rest), head.low + tail);
  // In two steps, since the whole power of two may be out of range.
  const auto exponent = static_cast<int32_t>(bitCast<int64_t>(shifted));
  return result * powerOfTwo(exponent >> 1) * powerOfTwo(exponent - (exponent >> 1));
}

/// libclc's is off by up to one and a half places.
double naturalLog(double x) {
  // With s = f / (2 + f), log(1 + f) = 2 s + 2 s^3 / 3 + ... = f - s (f - 2 s^2 / 3 - ...)
  static constexpr double kSeries[] = {2.0 / 21, 2.0 / 19, 2.0 / 17, 2.0 / 15, 2.0 / 13,
                                       2.0 / 11, 2.0 / 9,  2.0 / 7,  2.0 / 5,  2.0 / 3};
  if (!(x > 0 && isFinite(x))) [[unlikely]]
    return logOutOfRange(x);
  const auto [mantissa, exponent] = splitAnyNearOne(x);
  const double f = mantissa - 1;
  const double s = f / (2 + f);
  const double halfSquare = f * f / 2;
  const auto twos = static_cast<double>(exponent);
  const double small = fma(s, fma(s * s, horner(kSeries, s * s), halfSquare), twos * kLn2Tail);
  return fma(twos, kLn2, f - (halfSquare - small));
}

/// libclc overflows on the way for exponents this large, which act as infinities anyway.
double power(double x, double y) { return pow(x, abs(y) >= 0x1p63 ? y * kInfinity<double> : y); }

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
double __nv_exp(double x) { return exponential(x); }
double __nv_exp10(double x) { return exp10(x); }
double __nv_exp2(double x) { return exp2(x); }
double __nv_expm1(double x) { return keepingZero(x, expm1(x)); }
double __nv_log(double x) { return naturalLog(x); }
double __nv_log10(double x) { return log10(x); }
double __nv_log1p(double x) { return log1p(x); }
double __nv_log2(double x) { return log2(x); }
double __nv_sinh(double x) { return sinh(x); }
double __nv_tanh(double x) { return tanh(x); }

double __nv_pow(double x, double y) { return y == 2 ? x * x : power(x, y); }
double __nv_powi(double x, int32_t n) { return __nv_pow(x, n); }

VX_UNARY(acosh, acosh)
VX_UNARY(asinh, asinh)
VX_UNARY(atanh, atanh)
VX_UNARY(cbrt, cbrt)
VX_UNARY(erfc, erfc)
VX_UNARY(lgamma, lgamma)
VX_UNARY(rcbrt, reciprocalCubeRoot)

double VX_NVVM(lg2_approx_d)(double x) { return log2(x); }
}
