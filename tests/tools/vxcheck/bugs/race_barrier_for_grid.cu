// __syncthreads does not order different blocks.
#include "../Memory.h"

__global__ void rotate(int *stage, int *out) {
  stage[blockIdx.x] = blockIdx.x + 1; // BUG: data-race
  __syncthreads();
  out[blockIdx.x] = stage[(blockIdx.x + 1) % gridDim.x]; // BUG: data-race
}

int main() {
  rotate<<<4, 1>>>(zeros(4), zeros(4));
  cudaDeviceSynchronize();
}
