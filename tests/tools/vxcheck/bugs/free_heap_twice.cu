// Each thread frees the block that they share.
#include "../Memory.h"

__global__ void make(void **block) { *block = malloc(64); }

__global__ void drop(void **block) {
  free(*block); // BUG: invalid-free
}

int main() {
  void **block = zeros<void *>(1);
  make<<<1, 1>>>(block);
  drop<<<2, 1>>>(block);
  cudaDeviceSynchronize();
}
