// Host versions of the maths functions that CUDA adds to C's. They work in long double, whose extra
// digits make the plain formulas accurate.
#pragma once

#include "device_math.h"

namespace __vx {

constexpr long double __pi = 3.14159265358979323846264338327950288L;
constexpr long double __sqrt_half = 0.70710678118654752440084436210484904L;

inline long double __host_sinpi(long double __x) {
  const long double __turn = remainderl(__x, 2);
  const long double __size = fminl(fabsl(__turn), 1 - fabsl(__turn));
  return __size == 0 ? copysignl(0, __x) : copysignl(sinl(__pi * __size), __turn);
}

inline long double __host_cospi(long double __x) {
  return sinl(__pi * (0.5L - fabsl(remainderl(__x, 2))));
}

inline long double __host_erfcx(long double __x) {
  if (!(__x > 25))
    return expl(__x * __x) * erfcl(__x);
  long double __series = 1;
  for (int __k = 9; __k > 0; --__k)
    __series = 1 - (__k - 0.5L) / (__x * __x) * __series;
  return __series / (__x * sqrtl(__pi));
}

// Newton's method. erf and log(erfc) are concave, so it cannot go astray.
inline long double __host_inverse_erf(long double __x, long double __complement) {
  if (!(__complement > 0))
    return __complement == 0 ? copysignl(HUGE_VALL, __x) : NAN;
  long double __y = __complement < 0.5L ? sqrtl(-logl(__complement)) : 0;
  for (int __step = 0; __step < 8; ++__step) {
    const long double __error =
        __complement < 0.5L ? logl(erfcl(__y) / __complement) * erfcl(__y) : fabsl(__x) - erfl(__y);
    __y += __error * expl(__y * __y) * sqrtl(__pi) / 2;
  }
  return copysignl(__y, __x);
}

inline long double __host_erfcinv(long double __c) {
  return __host_inverse_erf(1 - __c, __c > 1 ? 2 - __c : __c);
}

} // namespace __vx

#define __VX_HOST_OVERLOAD(name)                                                                   \
  static inline float name(float __x) { return name##f(__x); }                                     \
  template <class _Integer>                                                                        \
  static inline                                                                                    \
      typename __clang_cuda_enable_if<std::numeric_limits<_Integer>::is_integer, double>::type     \
          __host__ __device__                                                                      \
          name(_Integer __n) {                                                                     \
    return name(double(__n));                                                                      \
  }
#define __VX_HOST_MATH(name, ...)                                                                  \
  static inline double name(double __x) { return double(__VA_ARGS__); }                            \
  static inline float name##f(float __x) { return float(name(double(__x))); }                      \
  __VX_HOST_OVERLOAD(name)

__VX_HOST_MATH(rcbrt, 1 / cbrtl(__x))
__VX_HOST_MATH(erfcx, __vx::__host_erfcx(__x))
__VX_HOST_MATH(erfinv, __vx::__host_inverse_erf(__x, 1 - fabsl(__x)))
__VX_HOST_MATH(erfcinv, __vx::__host_erfcinv(__x))
__VX_HOST_MATH(normcdf, erfcl(-__x *__vx::__sqrt_half) / 2)
__VX_HOST_MATH(normcdfinv, 0 - __vx::__host_erfcinv(2 * __x) / __vx::__sqrt_half)

// C23 has these three, and so do the newer versions of glibc.
#if __GLIBC__ == 2 && __GLIBC_MINOR__ >= 41
__VX_HOST_OVERLOAD(sinpi)
__VX_HOST_OVERLOAD(cospi)
#else
__VX_HOST_MATH(sinpi, __vx::__host_sinpi(__x))
__VX_HOST_MATH(cospi, __vx::__host_cospi(__x))
#endif
#if __GLIBC__ == 2 && __GLIBC_MINOR__ >= 42
__VX_HOST_OVERLOAD(rsqrt)
#else
__VX_HOST_MATH(rsqrt, 1 / sqrtl(__x))
#endif

#undef __VX_HOST_MATH
#undef __VX_HOST_OVERLOAD

#define __VX_HOST_SINCOSPI(name, T)                                                                \
  static inline void name(T __x, T *__sine, T *__cosine) {                                         \
    *__sine = sinpi(__x);                                                                          \
    *__cosine = cospi(__x);                                                                        \
  }

__VX_HOST_SINCOSPI(sincospi, double)
__VX_HOST_SINCOSPI(sincospi, float)
__VX_HOST_SINCOSPI(sincospif, float)

#undef __VX_HOST_SINCOSPI

static inline void sincos(float __x, float *__sine, float *__cosine) {
  sincosf(__x, __sine, __cosine);
}
