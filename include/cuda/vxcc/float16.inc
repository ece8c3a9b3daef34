// A 16-bit floating-point type with all its functions. The APIs of half and bfloat16 differ only in
// their names, so cuda_fp16.h and cuda_bf16.h each include this file after defining:
//
//   __VX_SCALAR, __VX_PAIR      the types
//   __VX_NAME, __VX_PAIR_NAME   their names within the names of functions
//   __VX_OTHER_SCALAR           the other 16-bit type
//   __VX_FORMAT                 the format, from small_float.h
//   __VX_WITH_CONVERSIONS, __VX_WITH_OPERATORS, __VX_WITH_PAIR_OPERATORS   unless the user declines

#define __VX_PASTE(before, middle, after) before##middle##after
#define __VX_JOIN(before, middle, after) __VX_PASTE(before, middle, after)
// __VX_NAMED(__float2, _rn) is __float2half_rn, and __VX_PAIR_NAMED(__float2, _rn)
// __float2half2_rn.
#define __VX_NAMED(before, after) __VX_JOIN(before, __VX_NAME, after)
#define __VX_PAIR_NAMED(before, after) __VX_JOIN(before, __VX_PAIR_NAME, after)

#define __VX_FROM_BITS __VX_NAMED(__ushort_as_, )
#define __VX_FROM_FLOAT __VX_NAMED(__float2, )
#define __VX_TO_FLOAT __VX_NAMED(__, 2float)

#include "float16_types.inc"

#include "float16_arithmetic.inc"
#ifdef __CUDACC__
#include "float16_device.inc"
#endif

#undef __VX_TO_FLOAT
#undef __VX_FROM_FLOAT
#undef __VX_FROM_BITS
#undef __VX_PAIR_NAMED
#undef __VX_NAMED
#undef __VX_JOIN
#undef __VX_PASTE

#undef __VX_WITH_PAIR_OPERATORS
#undef __VX_WITH_OPERATORS
#undef __VX_WITH_CONVERSIONS
#undef __VX_FORMAT
#undef __VX_OTHER_SCALAR
#undef __VX_PAIR_NAME
#undef __VX_NAME
#undef __VX_PAIR
#undef __VX_SCALAR
