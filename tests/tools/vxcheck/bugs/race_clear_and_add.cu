// One block clears the total while others add to it.
#include "../Memory.h"

__global__ void count(int *total) {
  if (blockIdx.x == 0 && threadIdx.x == 0)
    *total = 0; // BUG: data-race
  __syncthreads();
  atomicAdd(total, 1); // BUG: data-race
}

int main() {
  count<<<4, 32>>>(zeros(1));
  cudaDeviceSynchronize();
}
