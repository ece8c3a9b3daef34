// The sums are never cleared.
#include "../Memory.h"

__global__ void accumulate(const int *in, int *sums) {
  sums[threadIdx.x] += in[threadIdx.x]; // BUG: uninitialised-read
}

int main() {
  accumulate<<<1, 64>>>(counting(64), uninitialised(64));
  cudaDeviceSynchronize();
}
