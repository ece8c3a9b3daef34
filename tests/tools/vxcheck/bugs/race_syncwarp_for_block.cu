// __syncwarp does not order different warps.
#include "../Memory.h"

__global__ void broadcast(int *out) {
  __shared__ int value;
  if (threadIdx.x == 0)
    value = out[64]; // BUG: data-race
  __syncwarp();
  out[threadIdx.x] = value; // BUG: data-race
}

int main() {
  broadcast<<<1, 64>>>(counting(65));
  cudaDeviceSynchronize();
}
