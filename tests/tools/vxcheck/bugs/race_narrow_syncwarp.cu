// Each half of the warp synchronises only with itself.
#include "../Memory.h"

__global__ void swapHalves(int *out) {
  __shared__ int slots[32];
  slots[threadIdx.x] = threadIdx.x; // BUG: data-race
  __syncwarp(threadIdx.x < 16 ? 0x0000ffff : 0xffff0000);
  out[threadIdx.x] = slots[threadIdx.x ^ 16]; // BUG: data-race
}

int main() {
  swapHalves<<<1, 32>>>(zeros(32));
  cudaDeviceSynchronize();
}
