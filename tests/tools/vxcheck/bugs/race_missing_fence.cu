// The last block sums results that were never fenced.
#include "../Memory.h"

__global__ void sum(int *partial, unsigned *done, int *out) {
  partial[blockIdx.x] = blockIdx.x + 1; // BUG: data-race
  if (atomicAdd(done, 1) != gridDim.x - 1)
    return;
  for (int i = 0; i < gridDim.x; ++i)
    *out += partial[i]; // BUG: data-race
}

int main() {
  sum<<<4, 1>>>(zeros(4), zeros<unsigned>(1), zeros(1));
  cudaDeviceSynchronize();
}
