// The maths API and the arithmetic intrinsics. Clang's headers have most of them, as calls to the
// device library's __nv_ functions; this file adds the overloads that they leave to the toolkit.
#pragma once

#include "device_libc.h"

// For this version Clang calls the library for the SIMD intrinsics, and for later ones writes PTX.
#pragma push_macro("CUDA_VERSION")
#undef CUDA_VERSION
#define CUDA_VERSION 9000
#include <__clang_cuda_libdevice_declares.h>

// Clang's clock has only 32 bits.
#define clock __clang_clock
#include <__clang_cuda_device_functions.h>
#undef clock
__VX_DEVICE clock_t clock() { return clock64(); }

#ifdef __USE_FAST_MATH__
#define __nv_cosf __nv_fast_cosf
#define __nv_exp10f __nv_fast_exp10f
#define __nv_expf __nv_fast_expf
#define __nv_log10f __nv_fast_log10f
#define __nv_log2f __nv_fast_log2f
#define __nv_logf __nv_fast_logf
#define __nv_powf __nv_fast_powf
#define __nv_sincosf __nv_fast_sincosf
#define __nv_sinf __nv_fast_sinf
#define __nv_tanf __nv_fast_tanf
#endif
// Clang's scalbln is wrong for zeros, infinities and NaN.
#define scalbln __clang_scalbln
#define scalblnf __clang_scalblnf
#include <__clang_cuda_math.h>
#undef scalbln
#undef scalblnf
#pragma pop_macro("CUDA_VERSION")

__VX_DEVICE double scalbln(double __x, long __n) {
  return scalbn(__x, (int)llmin(llmax(__n, INT_MIN), INT_MAX));
}
__VX_DEVICE float scalblnf(float __x, long __n) { return (float)scalbln((double)__x, __n); }

// sqrt(float) and the other overloads of C++98 are in __clang_cuda_cmath.h.
#define __VX_FLOAT_OVERLOAD1(Result, name)                                                         \
  __VX_DEVICE Result name(float __x) { return name##f(__x); }
#define __VX_FLOAT_OVERLOAD2(name, Second)                                                         \
  __VX_DEVICE float name(float __x, Second __y) { return name##f(__x, __y); }

__VX_FLOAT_OVERLOAD1(float, acosh)
__VX_FLOAT_OVERLOAD1(float, asinh)
__VX_FLOAT_OVERLOAD1(float, atanh)
__VX_FLOAT_OVERLOAD1(float, cbrt)
__VX_FLOAT_OVERLOAD1(float, cospi)
__VX_FLOAT_OVERLOAD1(float, cyl_bessel_i0)
__VX_FLOAT_OVERLOAD1(float, cyl_bessel_i1)
__VX_FLOAT_OVERLOAD1(float, erf)
__VX_FLOAT_OVERLOAD1(float, erfc)
__VX_FLOAT_OVERLOAD1(float, erfcinv)
__VX_FLOAT_OVERLOAD1(float, erfcx)
__VX_FLOAT_OVERLOAD1(float, erfinv)
__VX_FLOAT_OVERLOAD1(float, exp10)
__VX_FLOAT_OVERLOAD1(float, exp2)
__VX_FLOAT_OVERLOAD1(float, expm1)
__VX_FLOAT_OVERLOAD1(int, ilogb)
__VX_FLOAT_OVERLOAD1(float, j0)
__VX_FLOAT_OVERLOAD1(float, j1)
__VX_FLOAT_OVERLOAD1(float, lgamma)
__VX_FLOAT_OVERLOAD1(long long, llrint)
__VX_FLOAT_OVERLOAD1(long long, llround)
__VX_FLOAT_OVERLOAD1(float, log1p)
__VX_FLOAT_OVERLOAD1(float, log2)
__VX_FLOAT_OVERLOAD1(float, logb)
__VX_FLOAT_OVERLOAD1(long, lrint)
__VX_FLOAT_OVERLOAD1(long, lround)
__VX_FLOAT_OVERLOAD1(float, nearbyint)
__VX_FLOAT_OVERLOAD1(float, normcdf)
__VX_FLOAT_OVERLOAD1(float, normcdfinv)
__VX_FLOAT_OVERLOAD1(float, rcbrt)
__VX_FLOAT_OVERLOAD1(float, rint)
__VX_FLOAT_OVERLOAD1(float, round)
__VX_FLOAT_OVERLOAD1(float, rsqrt)
__VX_FLOAT_OVERLOAD1(float, sinpi)
__VX_FLOAT_OVERLOAD1(float, tgamma)
__VX_FLOAT_OVERLOAD1(float, trunc)
__VX_FLOAT_OVERLOAD1(float, y0)
__VX_FLOAT_OVERLOAD1(float, y1)
__VX_FLOAT_OVERLOAD2(copysign, float)
__VX_FLOAT_OVERLOAD2(fdim, float)
__VX_FLOAT_OVERLOAD2(fmax, float)
__VX_FLOAT_OVERLOAD2(fmin, float)
__VX_FLOAT_OVERLOAD2(hypot, float)
__VX_FLOAT_OVERLOAD2(nextafter, float)
__VX_FLOAT_OVERLOAD2(remainder, float)
__VX_FLOAT_OVERLOAD2(scalbln, long)
__VX_FLOAT_OVERLOAD2(scalbn, int)

#undef __VX_FLOAT_OVERLOAD1
#undef __VX_FLOAT_OVERLOAD2

__VX_DEVICE float fma(float __x, float __y, float __z) { return fmaf(__x, __y, __z); }
__VX_DEVICE float jn(int __n, float __x) { return jnf(__n, __x); }
__VX_DEVICE float yn(int __n, float __x) { return ynf(__n, __x); }
__VX_DEVICE float remquo(float __x, float __y, int *__quotient) {
  return remquof(__x, __y, __quotient);
}
__VX_DEVICE void sincos(float __x, float *__sine, float *__cosine) {
  sincosf(__x, __sine, __cosine);
}
__VX_DEVICE void sincospi(float __x, float *__sine, float *__cosine) {
  sincospif(__x, __sine, __cosine);
}
__VX_DEVICE double nan(const char *__tag) { return __nv_nan((const signed char *)__tag); }
__VX_DEVICE float nanf(const char *__tag) { return __nv_nanf((const signed char *)__tag); }
__VX_DEVICE int __signbit(double __x) { return __signbitd(__x); }
__VX_DEVICE float __tanhf(float __x) { return tanhf(__x); }

// Since C++11 this is computed in double. The attribute puts it ahead of Clang's, which is not.
__VX_DEVICE double pow(float __x, int __n) __attribute__((enable_if(true, ""))) {
  return pow((double)__x, (double)__n);
}
namespace std {
using ::pow;
}

#if defined(__CUDACC_RTC__) && !defined(FP_NAN)
// The C library makes an enum of the same names, so these must not last.
#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4
#include <__clang_cuda_cmath.h>
#undef FP_NAN
#undef FP_INFINITE
#undef FP_ZERO
#undef FP_SUBNORMAL
#undef FP_NORMAL
#else
#include <__clang_cuda_cmath.h>
#endif
#include <__clang_cuda_complex_builtins.h>

// Clang has min and max for int on the device only. With mixed signs the result is unsigned.
#define __VX_MIN_MAX(qualifiers, min, max, Result, Left, Right)                                    \
  qualifiers Result min(Left __a, Right __b) {                                                     \
    return (Result)__a < (Result)__b ? (Result)__a : (Result)__b;                                  \
  }                                                                                                \
  qualifiers Result max(Left __a, Right __b) {                                                     \
    return (Result)__a > (Result)__b ? (Result)__a : (Result)__b;                                  \
  }
#define __VX_UNSIGNED_MIN_MAX(T)                                                                   \
  __VX_MIN_MAX(__VX_HOST_DEVICE, min, max, unsigned T, unsigned T, unsigned T)                     \
  __VX_MIN_MAX(__VX_HOST_DEVICE, min, max, unsigned T, T, unsigned T)                              \
  __VX_MIN_MAX(__VX_HOST_DEVICE, min, max, unsigned T, unsigned T, T)
#define __VX_FLOAT_MIN_MAX(Result, suffix, Left, Right)                                            \
  __VX_HOST_DEVICE Result min(Left __a, Right __b) { return __builtin_fmin##suffix(__a, __b); }    \
  __VX_HOST_DEVICE Result max(Left __a, Right __b) { return __builtin_fmax##suffix(__a, __b); }

__VX_MIN_MAX(static inline, min, max, int, int, int)
__VX_MIN_MAX(static inline, umin, umax, unsigned, unsigned, unsigned)
__VX_MIN_MAX(static inline, llmin, llmax, long long, long long, long long)
__VX_MIN_MAX(static inline, ullmin, ullmax, unsigned long long, unsigned long long,
             unsigned long long)
__VX_MIN_MAX(__VX_HOST_DEVICE, min, max, long, long, long)
__VX_MIN_MAX(__VX_HOST_DEVICE, min, max, long long, long long, long long)
__VX_UNSIGNED_MIN_MAX(int)
__VX_UNSIGNED_MIN_MAX(long)
__VX_UNSIGNED_MIN_MAX(long long)
__VX_FLOAT_MIN_MAX(float, f, float, float)
__VX_FLOAT_MIN_MAX(double, , double, double)
__VX_FLOAT_MIN_MAX(double, , float, double)
__VX_FLOAT_MIN_MAX(double, , double, float)

#undef __VX_FLOAT_MIN_MAX
#undef __VX_UNSIGNED_MIN_MAX
#undef __VX_MIN_MAX
