// An increment is not atomic.
#include "../Memory.h"

__global__ void count(int *total) {
  if (threadIdx.x == 0)
    *total += 1; // BUG: data-race
}

int main() {
  count<<<8, 32>>>(zeros(1));
  cudaDeviceSynchronize();
}
