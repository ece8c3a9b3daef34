// An atomic counter is never cleared.
#include "../Memory.h"

__global__ void count(float *total) {
  atomicAdd(total, 1.0f); // BUG: uninitialised-read
}

int main() {
  count<<<2, 64>>>(uninitialised<float>(1));
  cudaDeviceSynchronize();
}
