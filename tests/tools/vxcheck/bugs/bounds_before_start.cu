// A stencil forgets the left edge.
#include "../Memory.h"

__global__ void difference(const int *in, int *out) {
  int i = threadIdx.x;
  int left = in[i - 1]; // BUG: out-of-bounds
  out[i] = in[i] - left;
}

int main() {
  difference<<<1, 64>>>(counting(64), zeros(64));
  cudaDeviceSynchronize();
}
