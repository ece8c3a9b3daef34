// The blocks take different locks for one counter.
#include "../Memory.h"

__global__ void count(int *locks, int *total) {
  int *lock = &locks[blockIdx.x % 2];
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
  *total += 1; // BUG: data-race
  __threadfence();
  atomicExch(lock, 0);
}

int main() {
  count<<<4, 1>>>(zeros(2), zeros(1));
  cudaDeviceSynchronize();
}
