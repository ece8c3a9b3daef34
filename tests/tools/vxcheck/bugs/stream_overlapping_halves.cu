// Two streams share an array, and their parts overlap by one element.
#include "../Memory.h"

__global__ void fill(int *x) {
  x[threadIdx.x] = threadIdx.x + 1; // BUG: stream-race
}

int main() {
  int *x = zeros(64);
  fill<<<1, 32, 0, newStream()>>>(x);
  fill<<<1, 32, 0, newStream()>>>(x + 31);
  cudaDeviceSynchronize();
}
