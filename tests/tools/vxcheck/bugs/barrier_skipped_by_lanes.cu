// Only the even threads wait.
#include "../Memory.h"

__global__ void stage(int *out) {
  if (threadIdx.x % 2 == 0)
    __syncthreads(); // BUG: barrier-divergence
  out[threadIdx.x] = threadIdx.x;
  __syncthreads();
}

int main() {
  stage<<<1, 64>>>(zeros(64));
  cudaDeviceSynchronize();
}
