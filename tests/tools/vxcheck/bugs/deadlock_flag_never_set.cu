// The wrong flag is raised.
#include "../Memory.h"

__global__ void handOver(volatile int *flags) {
  if (threadIdx.x == 0)
    flags[0] = 1;
  if (threadIdx.x == 32)
    while (flags[1] == 0) { // BUG: deadlock
    }
}

int main() {
  handOver<<<1, 64>>>(zeros(2));
  cudaDeviceSynchronize();
}
