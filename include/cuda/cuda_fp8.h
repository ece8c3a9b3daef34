/* The 8-bit floating-point types, which only store and convert: e4m3, e5m2 and the scale e8m0. */
#ifndef __CUDA_FP8_H__
#define __CUDA_FP8_H__

#include "cuda_bf16.h"

/* Undocumented, but TileLang's headers use it after including this one. */
#define __CUDA_ALIGN__(bytes) __align__(bytes)

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned int __nv_fp8x4_storage_t;

typedef enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE } __nv_saturation_t;
typedef enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 } __nv_fp8_interpretation_t;

#ifdef __cplusplus
#define __CUDA_FP8_TYPES_EXIST__

#include "vxcc/tiny_floats.h"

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

__VX_HOST_DEVICE unsigned char __encode_fp8(double __value, __nv_saturation_t __saturation,
                                            __nv_fp8_interpretation_t __format) {
  return __format == __NV_E4M3 ? __e4m3::__encode(__value, __saturation)
                               : __e5m2::__encode(__value, __saturation);
}
__VX_HOST_DEVICE float __decode_fp8(unsigned char __code, __nv_fp8_interpretation_t __format) {
  return __format == __NV_E4M3 ? __e4m3::__to_float(__code) : __e5m2::__to_float(__code);
}

} // namespace __vx

__VX_TINY_CONVERSIONS(fp8, 8, __vx::__encode_fp8, __vx::__decode_fp8, __nv_saturation_t,
                      __nv_fp8_interpretation_t)

__VX_TINY_FROM_REALS(e8m0, fp8, 8, __vx::__e8m0::__encode, __nv_saturation_t, cudaRoundMode)
__VX_TINY_FROM(bfloat16raw, bfloat162raw, __nv_bfloat16_raw, __nv_bfloat162_raw,
               __bfloat162float(__a), e8m0, fp8, 8, __vx::__e8m0::__encode, __nv_saturation_t,
               cudaRoundMode)

__VX_HOST_DEVICE __nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t __a) {
  return __float2bfloat16(__vx::__e8m0::__to_float(__a));
}
__VX_HOST_DEVICE __nv_bfloat162_raw __nv_cvt_e8m0x2_to_bf162raw(__nv_fp8x2_storage_t __a) {
  return {__nv_cvt_e8m0_to_bf16raw(__a & 0xFF).x, __nv_cvt_e8m0_to_bf16raw(__a >> 8).x};
}

__VX_TINY_TYPES(fp8, __e4m3, 8, __nv_fp8_e4m3, __nv_fp8x2_e4m3, __nv_fp8x4_e4m3)
__VX_TINY_TYPES(fp8, __e5m2, 8, __nv_fp8_e5m2, __nv_fp8x2_e5m2, __nv_fp8x4_e5m2)
__VX_TINY_TYPES(fp8, __e8m0, 8, __nv_fp8_e8m0, __nv_fp8x2_e8m0, __nv_fp8x4_e8m0)

#endif
#endif
