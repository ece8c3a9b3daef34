// The grid covers half of the result.
// options: --partial-copies
#include "../Memory.h"

__global__ void fill(int *x) { x[threadIdx.x] = 1; }

int main() {
  int *x = uninitialised(64), result[64];
  fill<<<1, 32>>>(x);
  cudaMemcpy(result, x, sizeof result, cudaMemcpyDeviceToHost); // BUG: uninitialised-copy
}
