// The guard lets one thread too many through.
#include "../Memory.h"

__global__ void scale(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= n)
    x[i] = 2.0f * i; // BUG: out-of-bounds
}

int main() {
  scale<<<4, 32>>>(zeros<float>(100), 100);
  cudaDeviceSynchronize();
}
