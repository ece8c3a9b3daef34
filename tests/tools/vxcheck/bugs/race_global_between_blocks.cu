// The index forgets the block.
#include "../Memory.h"

__global__ void label(int *out) {
  out[threadIdx.x] = blockIdx.x; // BUG: data-race
}

int main() {
  label<<<4, 32>>>(zeros(128));
  cudaDeviceSynchronize();
}
