// Allocations of a round size lie end to end on a GPU.
#include "../Memory.h"

__global__ void shift(const int *in, int *out) {
  int next = in[threadIdx.x + 1]; // BUG: out-of-bounds
  out[threadIdx.x] = next;
}

int main() {
  int *in = counting(256);
  shift<<<1, 256>>>(in, zeros(256));
  cudaDeviceSynchronize();
}
