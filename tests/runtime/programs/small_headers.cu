// The occupancy calculator agrees with the runtime, an awbarrier orders a block's warps, and NVTX
// says that no profiler listens.
#include "check.h"

#include <cuda_awbarrier.h>
#include <cuda_occupancy.h>
#include <nvToolsExtCuda.h>
#include <nvToolsExtCudaRt.h>

constexpr int kThreads = 96;

__global__ void reverse(int *out) {
  __shared__ nvcuda::experimental::awbarrier barrier;
  extern __shared__ int words[];
  if (threadIdx.x == 0)
    init(&barrier, kThreads);
  __syncthreads();
  words[threadIdx.x] = threadIdx.x + 1;
  barrier.arrive_and_wait();
  out[threadIdx.x] = words[kThreads - 1 - threadIdx.x];
}

__global__ void plain() {}

int main() {
  int *out = zeros<int>(kThreads);
  reverse<<<1, kThreads, kThreads * sizeof(int)>>>(out);
  printf("%d %d\n", fetch(out), fetch(out + kThreads - 1));

  cudaDeviceProp properties;
  cudaFuncAttributes attributes;
  CHECK(cudaGetDeviceProperties(&properties, 0));
  CHECK(cudaFuncGetAttributes(&attributes, plain));
  const cudaOccDeviceProp device = properties;
  const cudaOccFuncAttributes kernel = attributes;
  const cudaOccDeviceState state;
  int disagreements = 0;
  for (const size_t shared : {0, 5000, 40000, 60000}) {
    for (const int threads : {32, 100, 1024}) {
      cudaOccResult result;
      int blocks;
      cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &kernel, &state, threads, shared);
      CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, plain, threads, shared));
      disagreements += result.activeBlocksPerMultiprocessor != blocks;
    }
  }
  int grids[2], sizes[2];
  cudaOccMaxPotentialOccupancyBlockSize(grids, sizes, &device, &kernel, &state);
  CHECK(cudaOccupancyMaxPotentialBlockSize(grids + 1, sizes + 1, plain));
  printf("%d disagreements\n", disagreements + (grids[0] != grids[1]) + (sizes[0] != sizes[1]));

  const nvtxDomainHandle_t domain = nvtxDomainCreateA("test");
  nvtxNameCudaStreamA(nullptr, "default");
  nvtxNameCuDeviceA(0, "first");
  printf("%d\n", nvtxDomainRangePop(domain) == NVTX_NO_PUSH_POP_TRACKING);
}
