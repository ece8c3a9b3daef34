/* The 4-bit floating-point type e2m1, of which two fit in a byte. */
#ifndef __CUDA_FP4_H__
#define __CUDA_FP4_H__

#include "cuda_fp8.h"

typedef unsigned char __nv_fp4_storage_t;
typedef unsigned char __nv_fp4x2_storage_t;
typedef unsigned short __nv_fp4x4_storage_t;

typedef enum __nv_fp4_interpretation_t { __NV_E2M1 } __nv_fp4_interpretation_t;

#ifdef __cplusplus
#define __CUDA_FP4_TYPES_EXIST__

namespace __vx {

typedef __finite_format<2, 1> __e2m1;

__VX_HOST_DEVICE unsigned char __encode_fp4(double __value, __nv_fp4_interpretation_t,
                                            cudaRoundMode __mode) {
  return __e2m1::__encode(__value, __mode);
}
__VX_HOST_DEVICE float __decode_fp4(unsigned char __code, __nv_fp4_interpretation_t) {
  return __e2m1::__to_float(__code);
}

} // namespace __vx

__VX_TINY_CONVERSIONS(fp4, 4, __vx::__encode_fp4, __vx::__decode_fp4, __nv_fp4_interpretation_t,
                      cudaRoundMode)

__VX_TINY_TYPES(fp4, __e2m1, 4, __nv_fp4_e2m1, __nv_fp4x2_e2m1, __nv_fp4x4_e2m1)

#endif
#endif
