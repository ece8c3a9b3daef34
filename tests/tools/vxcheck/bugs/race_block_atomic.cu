// An atomic for one block is used by several.
#include "../Memory.h"

__global__ void count(int *total) {
  atomicAdd_block(total, 1); // BUG: data-race
}

int main() {
  count<<<4, 32>>>(zeros(1));
  cudaDeviceSynchronize();
}
