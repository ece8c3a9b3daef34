// Only the first warp waits.
#include "../Memory.h"

__global__ void stage(int *out) {
  if (threadIdx.x < 32)
    __syncthreads(); // BUG: barrier-divergence
  out[threadIdx.x] = threadIdx.x;
}

int main() {
  stage<<<1, 128>>>(zeros(128));
  cudaDeviceSynchronize();
}
