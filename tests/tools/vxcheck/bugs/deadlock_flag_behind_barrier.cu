// One warp waits for a flag that another sets after a barrier.
#include "../Memory.h"

__global__ void handOver(int *flag) {
  if (threadIdx.x == 32)
    while (atomicAdd(flag, 0) == 0) { // BUG: deadlock
    }
  __syncthreads();
  if (threadIdx.x == 0)
    atomicExch(flag, 1);
}

int main() {
  handOver<<<1, 64>>>(zeros(1));
  cudaDeviceSynchronize();
}
