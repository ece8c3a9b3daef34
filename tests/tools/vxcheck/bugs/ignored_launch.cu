// The block is too large, so the kernel never runs.
#include "../Memory.h"

__global__ void fill(int *x) { x[threadIdx.x] = 1; }

int main() {
  int *x = zeros(2048);
  fill<<<1, 2048>>>(x); // BUG: ignored-error
  return cudaDeviceSynchronize();
}
