// threadIdx, blockIdx, blockDim, gridDim and warpSize.
#pragma once

#include "../vector_types.h"

// The device compiler turns these into reads of registers. They are weak so that the host's copy of
// a __host__ __device__ function links.
extern __device__ __attribute__((weak)) const uint3 threadIdx, blockIdx;
extern __device__ __attribute__((weak)) const dim3 blockDim, gridDim;

__device__ const int warpSize = 32;
