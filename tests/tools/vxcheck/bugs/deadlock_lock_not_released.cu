// One path keeps the lock.
#include "../Memory.h"

__global__ void count(int *lock, int *total) {
  while (atomicCAS(lock, 0, 1) != 0) { // BUG: deadlock
  }
  __threadfence();
  if (++*total == 2)
    return;
  __threadfence();
  atomicExch(lock, 0);
}

int main() {
  count<<<4, 1>>>(zeros(1), zeros(1));
  cudaDeviceSynchronize();
}
