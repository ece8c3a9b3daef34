// The fence does not reach the other block.
#include "../Memory.h"

__global__ void handOver(int *data, int *flag, int *out) {
  if (blockIdx.x == 0) {
    *data = 42; // BUG: data-race
    __threadfence_block();
    atomicExch(flag, 1);
  } else {
    while (atomicAdd(flag, 0) == 0) {
    }
    __threadfence();
    *out = *data; // BUG: data-race
  }
}

int main() {
  handOver<<<2, 1>>>(zeros(1), zeros(1), zeros(1));
  cudaDeviceSynchronize();
}
