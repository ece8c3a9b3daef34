// Compiles Kernels.cl as CUDA.
#pragma once

#include <sys/types.h> // uint and ulong

using uchar = unsigned char;

#define VX_ALONG(name, vector)                                                                     \
  __device__ __forceinline__ unsigned name(int axis) { return axis == 0 ? vector.x : vector.y; }
VX_ALONG(get_local_id, threadIdx)
VX_ALONG(get_group_id, blockIdx)
VX_ALONG(get_local_size, blockDim)
#undef VX_ALONG

__device__ __forceinline__ unsigned get_global_id(int axis) {
  return get_group_id(axis) * get_local_size(axis) + get_local_id(axis);
}

// The macro __global__ expands to an attribute named global, which the next lines would erase.
#pragma push_macro("__global__")
#undef __global__
#define kernel __attribute__((__global__))
#define helper __device__
#define global
#define local __shared__
#define barrier(fence) __syncthreads()
#define atomic_add atomicAdd
#include "Kernels.cl"
#undef kernel
#undef helper
#undef global
#undef local
#undef barrier
#undef atomic_add
#pragma pop_macro("__global__")
