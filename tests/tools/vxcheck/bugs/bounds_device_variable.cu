// One __device__ array runs into the next.
#include "../Memory.h"

__device__ int table[16];
__device__ int other[16];

__global__ void fill() {
  table[threadIdx.x] = 1; // BUG: out-of-bounds
  atomicAdd(&other[threadIdx.x % 16], 1);
}

int main() {
  fill<<<1, 17>>>();
  cudaDeviceSynchronize();
}
