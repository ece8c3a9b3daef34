// The free comes before the kernel in its stream.
#include "../Memory.h"

__global__ void fill(int *x) {
  x[threadIdx.x] = 1; // BUG: use-after-free
}

int main() {
  int *x;
  cudaMallocAsync(&x, 32 * sizeof(int), 0);
  cudaFreeAsync(x, 0);
  fill<<<1, 32>>>(x);
  cudaDeviceSynchronize();
}
