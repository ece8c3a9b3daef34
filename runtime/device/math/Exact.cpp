// The maths functions whose results are exact or correctly rounded.

#include "runtime/device/Float.h"

using namespace vx::device;

#define VX_EXACT(T, f)                                                                             \
  T __nv_fabs##f(T x) { return abs(x); }                                                           \
  T __nv_copysign##f(T x, T sign) { return copySign(x, sign); }                                    \
  T __nv_fmin##f(T x, T y) { return minNumber(x, y); }                                             \
  T __nv_fmax##f(T x, T y) { return maxNumber(x, y); }                                             \
  T __nv_fma##f(T x, T y, T z) { return fma(x, y, z); }                                            \
  T __nv_sqrt##f(T x) { return sqrt(x); }                                                          \
  T __nv_rsqrt##f(T x) { return 1 / sqrt(double{x}); }                                             \
  T __nv_floor##f(T x) { return roundToWhole<Rounding::Down>(x); }                                 \
  T __nv_ceil##f(T x) { return roundToWhole<Rounding::Up>(x); }                                    \
  T __nv_trunc##f(T x) { return roundToWhole<Rounding::TowardZero>(x); }                           \
  T __nv_rint##f(T x) { return roundToWhole<Rounding::Nearest>(x); }                               \
  T __nv_nearbyint##f(T x) { return roundToWhole<Rounding::Nearest>(x); }

extern "C" {
VX_EXACT(float, f)
VX_EXACT(double, )
}
