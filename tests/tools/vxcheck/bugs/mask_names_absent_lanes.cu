// Half of the warp shuffles with a full mask.
#include "../Memory.h"

__global__ void broadcast(int *out) {
  int value = threadIdx.x;
  if (threadIdx.x < 16)
    value = __shfl_sync(0xffffffff, value, 0); // BUG: sync-mask
  out[threadIdx.x] = value;
}

int main() {
  broadcast<<<1, 32>>>(zeros(32));
  cudaDeviceSynchronize();
}
