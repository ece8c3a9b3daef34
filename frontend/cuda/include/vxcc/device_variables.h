// threadIdx, blockIdx, blockDim, gridDim and warpSize.
#pragma once

#include "../vector_types.h"

#include <__clang_cuda_builtin_vars.h>

#define __VX_CONVERSIONS(variable)                                                                 \
  __device__ inline __cuda_builtin_##variable##_t::operator dim3() const { return dim3(x, y, z); } \
  __device__ inline __cuda_builtin_##variable##_t::operator uint3() const { return {x, y, z}; }

__VX_CONVERSIONS(threadIdx)
__VX_CONVERSIONS(blockIdx)
__VX_CONVERSIONS(blockDim)
__VX_CONVERSIONS(gridDim)

#undef __VX_CONVERSIONS
