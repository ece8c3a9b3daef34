// The result is copied from a buffer that no kernel has written.
#include "../Memory.h"

__global__ void fill(int *x) { x[threadIdx.x] = 1; }

int main() {
  int *ping = uninitialised(64), *pong = uninitialised(64), result[64];
  fill<<<1, 64>>>(ping);
  cudaMemcpy(result, pong, sizeof result, cudaMemcpyDeviceToHost); // BUG: uninitialised-copy
}
