// A barrier does not wait for asynchronous copies.
#include "../Memory.h"

#include <cuda_pipeline.h>

__global__ void reverse(const int *in, int *out) {
  __shared__ int tile[64];
  __pipeline_memcpy_async(&tile[threadIdx.x], &in[threadIdx.x], sizeof(int)); // BUG: data-race
  __pipeline_commit();
  __syncthreads();
  out[threadIdx.x] = tile[63 - threadIdx.x]; // BUG: data-race
}

int main() {
  reverse<<<1, 64>>>(counting(64), zeros(64));
  cudaDeviceSynchronize();
}
