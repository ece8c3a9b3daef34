// Two warps wait for each other at different barriers.
#include "../Memory.h"

__global__ void meet() {
  if (threadIdx.x < 32)
    asm volatile("bar.sync 1, 64;"); // BUG: deadlock
  else
    asm volatile("bar.sync 2, 64;");
}

int main() {
  meet<<<1, 64>>>();
  cudaDeviceSynchronize();
}
