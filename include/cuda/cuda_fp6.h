/* The 6-bit floating-point types e2m3 and e3m2, which take a byte each. */
#ifndef __CUDA_FP6_H__
#define __CUDA_FP6_H__

#include "cuda_fp8.h"

typedef unsigned char __nv_fp6_storage_t;
typedef unsigned short __nv_fp6x2_storage_t;
typedef unsigned int __nv_fp6x4_storage_t;

typedef enum __nv_fp6_interpretation_t { __NV_E2M3, __NV_E3M2 } __nv_fp6_interpretation_t;

#ifdef __cplusplus
#define __CUDA_FP6_TYPES_EXIST__

namespace __vx {

typedef __finite_format<2, 3> __e2m3;
typedef __finite_format<3, 2> __e3m2;

__VX_HOST_DEVICE unsigned char __encode_fp6(double __value, __nv_fp6_interpretation_t __format,
                                            cudaRoundMode __mode) {
  return __format == __NV_E2M3 ? __e2m3::__encode(__value, __mode)
                               : __e3m2::__encode(__value, __mode);
}
__VX_HOST_DEVICE float __decode_fp6(unsigned char __code, __nv_fp6_interpretation_t __format) {
  return __format == __NV_E2M3 ? __e2m3::__to_float(__code) : __e3m2::__to_float(__code);
}

} // namespace __vx

__VX_TINY_CONVERSIONS(fp6, 8, __vx::__encode_fp6, __vx::__decode_fp6, __nv_fp6_interpretation_t,
                      cudaRoundMode)

__VX_TINY_TYPES(fp6, __e2m3, 8, __nv_fp6_e2m3, __nv_fp6x2_e2m3, __nv_fp6x4_e2m3)
__VX_TINY_TYPES(fp6, __e3m2, 8, __nv_fp6_e3m2, __nv_fp6x2_e3m2, __nv_fp6x4_e3m2)

#endif
#endif
