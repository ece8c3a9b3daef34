// A value equals the number of bins.
#include "../Memory.h"

__global__ void histogram(const int *values, int *bins) {
  atomicAdd(&bins[values[threadIdx.x]], 1); // BUG: out-of-bounds
}

int main() {
  histogram<<<1, 17>>>(counting(17), zeros(16));
  cudaDeviceSynchronize();
}
