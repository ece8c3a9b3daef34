// The fill is one element short, and the kernel only copies.
#include "../Memory.h"

__global__ void copy(const int *in, int *out) {
  out[threadIdx.x] = in[threadIdx.x]; // BUG: uninitialised-read
}

int main() {
  int *in = uninitialised(64);
  cudaMemset(in, 0, 63 * sizeof(int));
  copy<<<1, 64>>>(in, zeros(64));
  cudaDeviceSynchronize();
}
