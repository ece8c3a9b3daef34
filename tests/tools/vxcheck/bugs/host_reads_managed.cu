// The host reads the result without waiting for the kernel.
#include "../Memory.h"

__global__ void fill(int *x) {
  x[threadIdx.x] = threadIdx.x + 1; // BUG: host-race
}

int main() {
  int *x = nullptr;
  cudaMallocManaged(&x, 256);
  fill<<<1, 64>>>(x);
  std::printf("%d\n", x[5]); // BUG: host-race
  cudaDeviceSynchronize();
}
