// Managed memory is taken to start as zeros.
#include "../Memory.h"

__global__ void count(int *total) {
  atomicAdd(total, 1); // BUG: uninitialised-read
}

int main() {
  int *total;
  cudaMallocManaged(&total, sizeof(int));
  count<<<1, 32>>>(total);
  cudaDeviceSynchronize();
}
