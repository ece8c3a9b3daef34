// The consumer is in another stream, and waits for no event.
#include "../Memory.h"

__global__ void fill(int *x) {
  x[threadIdx.x] = threadIdx.x + 1; // BUG: stream-race
}

__global__ void twice(const int *x, int *y) {
  y[threadIdx.x] = 2 * x[threadIdx.x]; // BUG: stream-race
}

int main() {
  int *x = zeros(64), *y = zeros(64);
  fill<<<1, 64, 0, newStream()>>>(x);
  twice<<<1, 64, 0, newStream()>>>(x, y);
  cudaDeviceSynchronize();
}
