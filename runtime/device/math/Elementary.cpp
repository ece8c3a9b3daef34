// The elementary functions in double, from libclc with its defects mended, and the rarer ones in
// float by way of them.

#include "runtime/device/math/DoubleDouble.h"
#include "runtime/device/math/Polynomial.h"

using namespace vx::device;

// libclc mangles its names as C++ does.
double acos(double), acosh(double), asin(double), asinh(double), atan(double), atanh(double);
double cos(double), cosh(double), cospi(double), sin(double), sinh(double), sinpi(double);
double tan(double), tanh(double), exp(double), exp2(double), exp10(double), expm1(double);
double log2(double), log10(double), log1p(double), cbrt(double);
double erf(double), erfc(double), lgamma(double);
double atan2(double, double), pow(double, double), sincos(double, double *);

namespace {

/// For the functions in which libclc loses the sign of a zero.
VX_INLINE double keepingZero(double x, double result) { return x == 0 ? x : result; }

double sineOfHalfTurns(double x) {
  const double sine = sinpi(x);
  return sine == 0 ? copySign(0.0, x) : sine;
}

double cosineOfHalfTurns(double x) { return cospi(x) + 0.0; }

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
double __nv_cos(double x) { return cos(x); }
double __nv_cosh(double x) { return cosh(x); }
double __nv_erf(double x) { return keepingZero(x, erf(x)); }
double __nv_exp(double x) { return exp(x); }
double __nv_exp10(double x) { return exp10(x); }
double __nv_exp2(double x) { return exp2(x); }
double __nv_expm1(double x) { return keepingZero(x, expm1(x)); }
double __nv_log(double x) { return naturalLog(x); }
double __nv_log10(double x) { return log10(x); }
double __nv_log1p(double x) { return log1p(x); }
double __nv_log2(double x) { return log2(x); }
double __nv_sin(double x) { return keepingZero(x, sin(x)); }
double __nv_sinh(double x) { return sinh(x); }
double __nv_tan(double x) { return keepingZero(x, tan(x)); }
double __nv_tanh(double x) { return tanh(x); }
void __nv_sincos(double x, double *sine, double *cosine) {
  *sine = keepingZero(x, sincos(x, cosine));
}

double __nv_pow(double x, double y) { return y == 2 ? x * x : power(x, y); }
double __nv_powi(double x, int32_t n) { return __nv_pow(x, n); }

VX_UNARY(acosh, acosh)
VX_UNARY(asinh, asinh)
VX_UNARY(atanh, atanh)
VX_UNARY(cbrt, cbrt)
VX_UNARY(cospi, cosineOfHalfTurns)
VX_UNARY(erfc, erfc)
VX_UNARY(lgamma, lgamma)
VX_UNARY(rcbrt, reciprocalCubeRoot)
VX_UNARY(sinpi, sineOfHalfTurns)

void __nv_sincospi(double x, double *sine, double *cosine) {
  *sine = __nv_sinpi(x);
  *cosine = __nv_cospi(x);
}

void __nv_sincospif(float x, float *sine, float *cosine) {
  *sine = __nv_sinpif(x);
  *cosine = __nv_cospif(x);
}

double VX_NVVM(lg2_approx_d)(double x) { return log2(x); }
}
