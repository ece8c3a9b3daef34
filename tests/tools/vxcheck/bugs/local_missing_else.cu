// A variable is set on one path only.
#include "../Memory.h"

__global__ void scale(const int *in, int *out) {
  int factor;
  if (in[threadIdx.x] < 20)
    factor = in[0] + 3;
  out[threadIdx.x] = factor * 7; // BUG: uninitialised-read
}

int main() {
  scale<<<1, 32>>>(counting(32), zeros(32));
  cudaDeviceSynchronize();
}
