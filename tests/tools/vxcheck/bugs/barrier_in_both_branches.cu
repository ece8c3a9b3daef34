// The two halves of the block wait at different barriers.
#include "../Memory.h"

__global__ void stage(int *out) {
  if (threadIdx.x < 32) {
    out[threadIdx.x] = 1;
    __syncthreads(); // BUG: barrier-divergence
    out[threadIdx.x] *= 3;
  } else {
    __syncthreads();
    atomicAdd(&out[threadIdx.x], 2);
  }
}

int main() {
  stage<<<1, 64>>>(zeros(64));
  cudaDeviceSynchronize();
}
