// The lanes of one warp exchange values without __syncwarp.
#include "../Memory.h"

__global__ void swapPairs(int *out) {
  __shared__ int slots[32];
  slots[threadIdx.x] = threadIdx.x;          // BUG: data-race
  out[threadIdx.x] = slots[threadIdx.x ^ 1]; // BUG: data-race
}

int main() {
  swapPairs<<<1, 32>>>(zeros(32));
  cudaDeviceSynchronize();
}
