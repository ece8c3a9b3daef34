/* __nv_bfloat16 and __nv_bfloat162: the upper half of a float, alone and in pairs. */
#ifndef __CUDA_BF16_H__
#define __CUDA_BF16_H__

#include "cuda_fp16.h"

typedef struct __align__(2) __nv_bfloat16_raw {
  unsigned short x;
} __nv_bfloat16_raw;
typedef struct __align__(4) __nv_bfloat162_raw {
  unsigned short x, y;
} __nv_bfloat162_raw;

#ifdef __cplusplus
#define __CUDA_BF16_TYPES_EXIST__

#define __VX_NAME bfloat16
#define __VX_PAIR_NAME bfloat162
#define __VX_SCALAR __nv_bfloat16
#define __VX_PAIR __nv_bfloat162
#define __VX_OTHER_SCALAR __half
#define __VX_FORMAT __vx::__brain16
#ifndef __CUDA_NO_BFLOAT16_CONVERSIONS__
#define __VX_WITH_CONVERSIONS
#endif
#ifndef __CUDA_NO_BFLOAT16_OPERATORS__
#define __VX_WITH_OPERATORS
#endif
#ifndef __CUDA_NO_BFLOAT162_OPERATORS__
#define __VX_WITH_PAIR_OPERATORS
#endif
#include "vxcc/float16.inc"

__host__ __device__ inline __half::__half(__nv_bfloat16 __value)
    : __x(__float2half(__bfloat162float(__value)).__x) {}
__host__ __device__ inline __nv_bfloat16::__nv_bfloat16(__half __value)
    : __x(__float2bfloat16(__half2float(__value)).__x) {}

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000U)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000U)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001U)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3F80U)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7F7FU)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7F80U)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7FFFU)

#endif
#endif
