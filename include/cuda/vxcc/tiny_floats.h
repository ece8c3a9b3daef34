// What cuda_fp8.h, cuda_fp6.h and cuda_fp4.h share. Their types only store and convert.
#pragma once

#include "../cuda_bf16.h"
#include "../device_types.h"

namespace __vx {

// A format with neither infinity nor NaN. It saturates, and NaN becomes the largest number.
template <int _ExponentBits, int _FractionBits> struct __finite_format {
  typedef __float_format<_ExponentBits, _FractionBits, (1U << (_ExponentBits + _FractionBits)) - 1>
      _Base;

  __VX_HOST_DEVICE float __to_float(unsigned char __code) { return _Base::__widen(__code); }
  __VX_HOST_DEVICE unsigned char __encode(double __value, cudaRoundMode __mode) {
    const double __limit = __to_float(_Base::__largest);
    const __rounding __modes[] = {__to_nearest, __toward_zero, __upward, __downward};
    return (unsigned char)_Base::__round(
        __value < -__limit ? -__limit : (__value < __limit ? __value : __limit), __modes[__mode]);
  }
  __VX_HOST_DEVICE unsigned char __from_double(double __value) {
    return __encode(__value, cudaRoundNearest);
  }
};

} // namespace __vx

// Defines the conversions of a family from a type and from its pairs. `value` reads __a as a
// double, and `encode` takes that and two options, of the types First and Second.
#define __VX_TINY_FROM(name, pairName, T, Pair, value, target, family, bits, encode, First,        \
                       Second)                                                                     \
  __VX_HOST_DEVICE __nv_##family##_storage_t __nv_cvt_##name##_to_##target(T __a, First __first,   \
                                                                           Second __second) {      \
    return encode(value, __first, __second);                                                       \
  }                                                                                                \
  __VX_HOST_DEVICE __nv_##family##x2_storage_t __nv_cvt_##pairName##_to_##target##x2(              \
      Pair __a, First __first, Second __second) {                                                  \
    return __nv_##family##x2_storage_t(                                                            \
        __nv_cvt_##name##_to_##target(T{__a.x}, __first, __second) |                               \
        __nv_cvt_##name##_to_##target(T{__a.y}, __first, __second) << bits);                       \
  }
#define __VX_TINY_FROM_REALS(...)                                                                  \
  __VX_TINY_FROM(float, float2, float, float2, __a, __VA_ARGS__)                                   \
  __VX_TINY_FROM(double, double2, double, double2, __a, __VA_ARGS__)

// Defines all the conversion functions of a family. `decode` takes a code and an interpretation.
#define __VX_TINY_CONVERSIONS(family, bits, encode, decode, First, Second)                         \
  __VX_TINY_FROM_REALS(family, family, bits, encode, First, Second)                                \
  __VX_TINY_FROM(halfraw, halfraw2, __half_raw, __half2_raw, __half2float(__a), family, family,    \
                 bits, encode, First, Second)                                                      \
  __VX_TINY_FROM(bfloat16raw, bfloat16raw2, __nv_bfloat16_raw, __nv_bfloat162_raw,                 \
                 __bfloat162float(__a), family, family, bits, encode, First, Second)               \
  __VX_HOST_DEVICE __half_raw __nv_cvt_##family##_to_halfraw(                                      \
      __nv_##family##_storage_t __a, __nv_##family##_interpretation_t __format) {                  \
    return __float2half(decode(__a, __format));                                                    \
  }                                                                                                \
  __VX_HOST_DEVICE __half2_raw __nv_cvt_##family##x2_to_halfraw2(                                  \
      __nv_##family##x2_storage_t __a, __nv_##family##_interpretation_t __format) {                \
    return __floats2half2_rn(decode((unsigned char)__a, __format), decode(__a >> bits, __format)); \
  }

#define __VX_TINY_MEMBERS(Self, T, stored, ...)                                                    \
  __host__ __device__ explicit Self(T __a) : __x(stored) {}                                        \
  __host__ __device__ explicit operator T() const { return __VA_ARGS__; }
#define __VX_TINY_SCALAR(Self, T, value, loaded)                                                   \
  __VX_TINY_MEMBERS(Self, T, _Format::__from_double(value), loaded)
#define __VX_TINY_INTEGER(Self, T)                                                                 \
  __VX_TINY_SCALAR(Self, T, __vx::__integer_to_odd(__a),                                           \
                   __vx::__to_integer<T>(__at(0), __vx::__toward_zero))
#define __VX_TINY_STORAGE(Self, format, bits, Storage)                                             \
  typedef __vx::format _Format;                                                                    \
  Storage __x;                                                                                     \
  Self() = default;                                                                                \
  __host__ __device__ float __at(int __i) const {                                                  \
    return _Format::__to_float((unsigned char)(__x >> bits * __i));                                \
  }                                                                                                \
  __VX_HOST_DEVICE unsigned __pack(double __low, double __high) {                                  \
    return _Format::__from_double(__low) | _Format::__from_double(__high) << bits;                 \
  }

// Defines the types of one, two and four elements, which lie `bits` apart.
#define __VX_TINY_TYPES(family, format, bits, One, Two, Four)                                      \
  struct One {                                                                                     \
    __VX_TINY_STORAGE(One, format, bits, __nv_##family##_storage_t)                                \
    __VX_TINY_SCALAR(One, float, __a, __at(0))                                                     \
    __VX_TINY_SCALAR(One, double, __a, __at(0))                                                    \
    __VX_TINY_SCALAR(One, __half, __half2float(__a), __float2half(__at(0)))                        \
    __VX_TINY_SCALAR(One, __nv_bfloat16, __bfloat162float(__a), __float2bfloat16(__at(0)))         \
    __VX_TINY_SCALAR(One, bool, __a, __at(0) != 0)                                                 \
    __VX_TINY_INTEGER(One, char)                                                                   \
    __VX_TINY_INTEGER(One, signed char)                                                            \
    __VX_TINY_INTEGER(One, unsigned char)                                                          \
    __VX_TINY_INTEGER(One, short)                                                                  \
    __VX_TINY_INTEGER(One, unsigned short)                                                         \
    __VX_TINY_INTEGER(One, int)                                                                    \
    __VX_TINY_INTEGER(One, unsigned)                                                               \
    __VX_TINY_INTEGER(One, long)                                                                   \
    __VX_TINY_INTEGER(One, unsigned long)                                                          \
    __VX_TINY_INTEGER(One, long long)                                                              \
    __VX_TINY_INTEGER(One, unsigned long long)                                                     \
  };                                                                                               \
  struct Two {                                                                                     \
    __VX_TINY_STORAGE(Two, format, bits, __nv_##family##x2_storage_t)                              \
    __VX_TINY_MEMBERS(Two, float2, __pack(__a.x, __a.y), make_float2(__at(0), __at(1)))            \
    __VX_TINY_MEMBERS(Two, double2, __pack(__a.x, __a.y), make_double2(__at(0), __at(1)))          \
    __VX_TINY_MEMBERS(Two, __half2, __pack(__low2float(__a), __high2float(__a)),                   \
                      __floats2half2_rn(__at(0), __at(1)))                                         \
    __VX_TINY_MEMBERS(Two, __nv_bfloat162, __pack(__low2float(__a), __high2float(__a)),            \
                      __floats2bfloat162_rn(__at(0), __at(1)))                                     \
  };                                                                                               \
  struct Four {                                                                                    \
    __VX_TINY_STORAGE(Four, format, bits, __nv_##family##x4_storage_t)                             \
    __VX_TINY_MEMBERS(Four, float4, __pack(__a.x, __a.y) | __pack(__a.z, __a.w) << 2 * bits,       \
                      make_float4(__at(0), __at(1), __at(2), __at(3)))                             \
    __host__ __device__ explicit Four(double4 __a)                                                 \
        : __x(__pack(__a.x, __a.y) | __pack(__a.z, __a.w) << 2 * bits) {}                          \
    __host__ __device__ explicit Four(__half2 __a, __half2 __b)                                    \
        : __x(Two(__a).__x | unsigned(Two(__b).__x) << 2 * bits) {}                                \
    __host__ __device__ explicit Four(__nv_bfloat162 __a, __nv_bfloat162 __b)                      \
        : __x(Two(__a).__x | unsigned(Two(__b).__x) << 2 * bits) {}                                \
  };
