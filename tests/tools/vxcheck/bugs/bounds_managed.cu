// The size was given in elements.
#include "../Memory.h"

__global__ void fill(double *x) {
  x[threadIdx.x] = 1.0; // BUG: out-of-bounds
}

int main() {
  double *x;
  cudaMallocManaged(&x, 64);
  fill<<<1, 64>>>(x);
  cudaDeviceSynchronize();
}
