// The elementary functions in double, from libclc, and the rarer ones in float by way of them.

#include "runtime/device/math/DoubleDouble.h"

using vx::device::DoubleDouble;
using vx::device::isFinite;

// libclc mangles its names as C++ does.
double acos(double), acosh(double), asin(double), asinh(double), atan(double), atanh(double);
double cos(double), cosh(double), cospi(double), sin(double), sinh(double), sinpi(double);
double tan(double), tanh(double), exp(double), exp2(double), exp10(double), expm1(double);
double log(double), log2(double), log10(double), log1p(double), cbrt(double);
double erf(double), erfc(double), lgamma(double);
double atan2(double, double), pow(double, double), sincos(double, double *);

namespace {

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
double __nv_asin(double x) { return asin(x); }
double __nv_atan(double x) { return atan(x); }
double __nv_atan2(double y, double x) { return atan2(y, x); }
double __nv_cos(double x) { return cos(x); }
double __nv_cosh(double x) { return cosh(x); }
double __nv_erf(double x) { return erf(x); }
double __nv_exp(double x) { return exp(x); }
double __nv_exp10(double x) { return exp10(x); }
double __nv_exp2(double x) { return exp2(x); }
double __nv_expm1(double x) { return expm1(x); }
double __nv_log(double x) { return log(x); }
double __nv_log10(double x) { return log10(x); }
double __nv_log1p(double x) { return log1p(x); }
double __nv_log2(double x) { return log2(x); }
double __nv_sin(double x) { return sin(x); }
double __nv_sinh(double x) { return sinh(x); }
double __nv_tan(double x) { return tan(x); }
double __nv_tanh(double x) { return tanh(x); }
void __nv_sincos(double x, double *sine, double *cosine) { *sine = sincos(x, cosine); }

double __nv_pow(double x, double y) { return y == 2 ? x * x : pow(x, y); }
double __nv_powi(double x, int32_t n) { return __nv_pow(x, n); }

VX_UNARY(acosh, acosh)
VX_UNARY(asinh, asinh)
VX_UNARY(atanh, atanh)
VX_UNARY(cbrt, cbrt)
VX_UNARY(cospi, cospi)
VX_UNARY(erfc, erfc)
VX_UNARY(lgamma, lgamma)
VX_UNARY(rcbrt, reciprocalCubeRoot)
VX_UNARY(sinpi, sinpi)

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
