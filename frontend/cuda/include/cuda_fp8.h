/* The 8-bit floating-point types, which only store and convert: e4m3, e5m2 and the scale e8m0. */
#ifndef __CUDA_FP8_H__
#define __CUDA_FP8_H__

#include "cuda_bf16.h"

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned int __nv_fp8x4_storage_t;

typedef enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE } __nv_saturation_t;
typedef enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 } __nv_fp8_interpretation_t;

#ifdef __cplusplus
#define __CUDA_FP8_TYPES_EXIST__

#include "device_types.h"

namespace __vx {

template <class _Format> struct __float8_format : _Format {
  __VX_HOST_DEVICE unsigned char __encode(double __value, __nv_saturation_t __saturation) {
    const unsigned __code = _Format::__round(__value, __to_nearest);
    const bool __overflows =
        __value == __value && _Format::__magnitude(__code) > _Format::__largest;
    if (__overflows && __saturation == __NV_SATFINITE)
      return (unsigned char)((__code & _Format::__sign) | _Format::__largest);
    return (unsigned char)__code;
  }
  __VX_HOST_DEVICE unsigned char __from_double(double __value) {
    return __encode(__value, __NV_SATFINITE);
  }
  __VX_HOST_DEVICE float __to_float(unsigned char __code) { return _Format::__widen(__code); }
};

// e4m3 has no infinity: the code after the largest number is its only NaN.
typedef __float8_format<__float_format<4, 3, 0x7E>> __e4m3;
typedef __float8_format<__float_format<5, 2, 0x7B>> __e5m2;

// A float's exponent field alone: a power of two, or NaN.
struct __e8m0 {
  enum : unsigned { __largest = 0xFE, __nan = 0xFF };

  __VX_HOST_DEVICE unsigned char __encode(double __value, __nv_saturation_t __saturation,
                                          cudaRoundMode __mode) {
    if (__value != __value)
      return __nan;
    const unsigned long long __fraction = (1ULL << 52) - 1;
    const unsigned long long __bits = __reinterpret<unsigned long long>(__builtin_fabs(__value));
    const int __code =
        int((__bits + (__mode == cudaRoundPosInf ? __fraction : 0)) >> 52) - 1023 + 127;
    if (__code > int(__largest))
      return __saturation == __NV_SATFINITE ? __largest : __nan;
    return (unsigned char)(__code < 0 ? 0 : __code);
  }
  __VX_HOST_DEVICE unsigned char __from_double(double __value) {
    return __encode(__value, __NV_SATFINITE, cudaRoundPosInf);
  }
  __VX_HOST_DEVICE float __to_float(unsigned char __code) {
    if (__code == __nan)
      return __builtin_nanf("");
    return __reinterpret<float>(__code == 0 ? 1U << 22 : unsigned(__code) << 23);
  }
};

} // namespace __vx

// Defines the conversions from a type and from its pairs. `value` reads __a as a double.
#define __VX_FP8_FROM(name, pairName, T, Pair, value)                                              \
  __VX_HOST_DEVICE __nv_fp8_storage_t __nv_cvt_##name##_to_fp8(                                    \
      T __a, __nv_saturation_t __saturation, __nv_fp8_interpretation_t __format) {                 \
    return __format == __NV_E4M3 ? __vx::__e4m3::__encode(value, __saturation)                     \
                                 : __vx::__e5m2::__encode(value, __saturation);                    \
  }                                                                                                \
  __VX_HOST_DEVICE __nv_fp8x2_storage_t __nv_cvt_##pairName##_to_fp8x2(                            \
      Pair __a, __nv_saturation_t __saturation, __nv_fp8_interpretation_t __format) {              \
    return __nv_fp8x2_storage_t(__nv_cvt_##name##_to_fp8(T{__a.x}, __saturation, __format) |       \
                                __nv_cvt_##name##_to_fp8(T{__a.y}, __saturation, __format) << 8);  \
  }
#define __VX_E8M0_FROM(name, pairName, T, Pair, value)                                             \
  __VX_HOST_DEVICE __nv_fp8_storage_t __nv_cvt_##name##_to_e8m0(                                   \
      T __a, __nv_saturation_t __saturation, cudaRoundMode __mode) {                               \
    return __vx::__e8m0::__encode(value, __saturation, __mode);                                    \
  }                                                                                                \
  __VX_HOST_DEVICE __nv_fp8x2_storage_t __nv_cvt_##pairName##_to_e8m0x2(                           \
      Pair __a, __nv_saturation_t __saturation, cudaRoundMode __mode) {                            \
    return __nv_fp8x2_storage_t(__nv_cvt_##name##_to_e8m0(T{__a.x}, __saturation, __mode) |        \
                                __nv_cvt_##name##_to_e8m0(T{__a.y}, __saturation, __mode) << 8);   \
  }

__VX_FP8_FROM(float, float2, float, float2, __a)
__VX_FP8_FROM(double, double2, double, double2, __a)
__VX_FP8_FROM(halfraw, halfraw2, __half_raw, __half2_raw, __half2float(__a))
__VX_FP8_FROM(bfloat16raw, bfloat16raw2, __nv_bfloat16_raw, __nv_bfloat162_raw,
              __bfloat162float(__a))
__VX_E8M0_FROM(float, float2, float, float2, __a)
__VX_E8M0_FROM(double, double2, double, double2, __a)
__VX_E8M0_FROM(bfloat16raw, bfloat162raw, __nv_bfloat16_raw, __nv_bfloat162_raw,
               __bfloat162float(__a))

#undef __VX_E8M0_FROM
#undef __VX_FP8_FROM

__VX_HOST_DEVICE __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t __a,
                                                    __nv_fp8_interpretation_t __format) {
  return __float2half(__format == __NV_E4M3 ? __vx::__e4m3::__to_float(__a)
                                            : __vx::__e5m2::__to_float(__a));
}
__VX_HOST_DEVICE __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t __a,
                                                        __nv_fp8_interpretation_t __format) {
  return {__nv_cvt_fp8_to_halfraw(__a & 0xFF, __format).x,
          __nv_cvt_fp8_to_halfraw(__a >> 8, __format).x};
}
__VX_HOST_DEVICE __nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t __a) {
  return __float2bfloat16(__vx::__e8m0::__to_float(__a));
}
__VX_HOST_DEVICE __nv_bfloat162_raw __nv_cvt_e8m0x2_to_bf162raw(__nv_fp8x2_storage_t __a) {
  return {__nv_cvt_e8m0_to_bf16raw(__a & 0xFF).x, __nv_cvt_e8m0_to_bf16raw(__a >> 8).x};
}

#define __VX_FP8_MEMBERS(Self, T, stored, ...)                                                     \
  __host__ __device__ explicit Self(T __a) : __x(stored) {}                                        \
  __host__ __device__ explicit operator T() const { return __VA_ARGS__; }
#define __VX_FP8_SCALAR(Self, T, value, loaded)                                                    \
  __VX_FP8_MEMBERS(Self, T, _Format::__from_double(value), loaded)
#define __VX_FP8_INTEGER(Self, T)                                                                  \
  __VX_FP8_SCALAR(Self, T, __vx::__integer_to_odd(__a),                                            \
                  __vx::__to_integer<T>(__at(0), __vx::__toward_zero))
#define __VX_FP8_STORAGE(Self, format, Storage)                                                    \
  typedef __vx::format _Format;                                                                    \
  Storage __x;                                                                                     \
  Self() = default;                                                                                \
  __host__ __device__ float __at(int __i) const {                                                  \
    return _Format::__to_float((unsigned char)(__x >> 8 * __i));                                   \
  }                                                                                                \
  __VX_HOST_DEVICE unsigned __pack(double __low, double __high) {                                  \
    return _Format::__from_double(__low) | _Format::__from_double(__high) << 8;                    \
  }

#define __VX_FP8_TYPES(format, One, Two, Four)                                                     \
  struct One {                                                                                     \
    __VX_FP8_STORAGE(One, format, __nv_fp8_storage_t)                                              \
    __VX_FP8_SCALAR(One, float, __a, __at(0))                                                      \
    __VX_FP8_SCALAR(One, double, __a, __at(0))                                                     \
    __VX_FP8_SCALAR(One, __half, __half2float(__a), __float2half(__at(0)))                         \
    __VX_FP8_SCALAR(One, __nv_bfloat16, __bfloat162float(__a), __float2bfloat16(__at(0)))          \
    __VX_FP8_SCALAR(One, bool, __a, __at(0) != 0)                                                  \
    __VX_FP8_INTEGER(One, char)                                                                    \
    __VX_FP8_INTEGER(One, signed char)                                                             \
    __VX_FP8_INTEGER(One, unsigned char)                                                           \
    __VX_FP8_INTEGER(One, short)                                                                   \
    __VX_FP8_INTEGER(One, unsigned short)                                                          \
    __VX_FP8_INTEGER(One, int)                                                                     \
    __VX_FP8_INTEGER(One, unsigned)                                                                \
    __VX_FP8_INTEGER(One, long)                                                                    \
    __VX_FP8_INTEGER(One, unsigned long)                                                           \
    __VX_FP8_INTEGER(One, long long)                                                               \
    __VX_FP8_INTEGER(One, unsigned long long)                                                      \
  };                                                                                               \
  struct Two {                                                                                     \
    __VX_FP8_STORAGE(Two, format, __nv_fp8x2_storage_t)                                            \
    __VX_FP8_MEMBERS(Two, float2, __pack(__a.x, __a.y), make_float2(__at(0), __at(1)))             \
    __VX_FP8_MEMBERS(Two, double2, __pack(__a.x, __a.y), make_double2(__at(0), __at(1)))           \
    __VX_FP8_MEMBERS(Two, __half2, __pack(__low2float(__a), __high2float(__a)),                    \
                     __floats2half2_rn(__at(0), __at(1)))                                          \
    __VX_FP8_MEMBERS(Two, __nv_bfloat162, __pack(__low2float(__a), __high2float(__a)),             \
                     __floats2bfloat162_rn(__at(0), __at(1)))                                      \
  };                                                                                               \
  struct Four {                                                                                    \
    __VX_FP8_STORAGE(Four, format, __nv_fp8x4_storage_t)                                           \
    __VX_FP8_MEMBERS(Four, float4, __pack(__a.x, __a.y) | __pack(__a.z, __a.w) << 16,              \
                     make_float4(__at(0), __at(1), __at(2), __at(3)))                              \
    __host__ __device__ explicit Four(double4 __a)                                                 \
        : __x(__pack(__a.x, __a.y) | __pack(__a.z, __a.w) << 16) {}                                \
    __host__ __device__ explicit Four(__half2 __a, __half2 __b)                                    \
        : __x(Two(__a).__x | unsigned(Two(__b).__x) << 16) {}                                      \
    __host__ __device__ explicit Four(__nv_bfloat162 __a, __nv_bfloat162 __b)                      \
        : __x(Two(__a).__x | unsigned(Two(__b).__x) << 16) {}                                      \
  };

__VX_FP8_TYPES(__e4m3, __nv_fp8_e4m3, __nv_fp8x2_e4m3, __nv_fp8x4_e4m3)
__VX_FP8_TYPES(__e5m2, __nv_fp8_e5m2, __nv_fp8x2_e5m2, __nv_fp8x4_e5m2)
__VX_FP8_TYPES(__e8m0, __nv_fp8_e8m0, __nv_fp8x2_e8m0, __nv_fp8x4_e8m0)

#undef __VX_FP8_TYPES
#undef __VX_FP8_STORAGE
#undef __VX_FP8_INTEGER
#undef __VX_FP8_SCALAR
#undef __VX_FP8_MEMBERS

#endif
#endif
