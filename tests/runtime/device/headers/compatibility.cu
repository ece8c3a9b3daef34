// Programs include the toolkit's inner headers, define short macros, and bring their own versions
// of what older GPUs lacked. None of that may clash with our headers, in any C++ standard.
//
// RUN: vxcc -std=c++11 -Xcompiler -Wall,-Werror -DN=4 -DM=2 -c %s -o %t.o
// RUN: vxcc -std=c++20 -D__CUDA_NO_HALF_OPERATORS__ -D__CUDA_NO_HALF_CONVERSIONS__ -c %s -o %t.o

#include <builtin_types.h>
#include <common_functions.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuComplex.h>
#include <cuda_fp4.h>
#include <cuda_fp6.h>
#include <cuda_fp8.h>
#include <cuda_pipeline.h>
#include <device_atomic_functions.h>
#include <device_functions.h>
#include <device_launch_parameters.h>
#include <math_functions.h>
#include <sm_20_atomic_functions.h>
#include <sm_30_intrinsics.h>
#include <sm_61_intrinsics.h>

#include <algorithm>

using namespace std;

__device__ double atomicAdd(double *address, double value) { return *address += value; }
__device__ double __shfl_down(double value, unsigned, int = 32) { return value; }
template <class Value> __device__ Value __ldg(const Value *address) { return *address; }

#ifdef __CUDA_NO_HALF_OPERATORS__
__device__ __half operator+(const __half &a, const __half &b) { return __hadd(a, b); }
#endif

__global__ void use(double *sum, __half *half) {
  atomicAdd(sum, __shfl_down(__ldg(sum + 1), 1) + max(threadIdx.x, 1U));
  half[0] = half[1] + __float2half(1);
}
