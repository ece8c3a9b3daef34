// One of two allocations is freed.
// options: --leaks
#include "../Memory.h"

__global__ void fill(int *x) { x[threadIdx.x] = 1; }

int main() {
  int *kept, *freed;
  cudaMalloc(&kept, 128); // BUG: leak
  cudaMalloc(&freed, 128);
  fill<<<1, 32>>>(kept);
  cudaFree(freed);
  cudaDeviceReset();
  cudaDeviceSynchronize();
}
