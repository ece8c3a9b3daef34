// The bins of a shared histogram are never cleared.
#include "../Memory.h"

__global__ void histogram(const int *values, int *out) {
  __shared__ int bins[8];
  atomicAdd(&bins[values[threadIdx.x] % 8], 1); // BUG: uninitialised-read
  __syncthreads();
  out[threadIdx.x] = bins[threadIdx.x % 8];
}

int main() {
  histogram<<<1, 64>>>(counting(64), zeros(64));
  cudaDeviceSynchronize();
}
