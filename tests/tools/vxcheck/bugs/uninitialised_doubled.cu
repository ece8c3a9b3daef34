// Memory is scaled in place before it is filled.
#include "../Memory.h"

__global__ void twice(int *x) {
  x[threadIdx.x] *= 2; // BUG: uninitialised-read
}

int main() {
  twice<<<1, 64>>>(uninitialised(64));
  cudaDeviceSynchronize();
}
