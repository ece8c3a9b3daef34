// The memory is freed, and another allocation of its size follows.
#include "../Memory.h"

__global__ void copy(const int *in, int *out) {
  int value = in[threadIdx.x]; // BUG: use-after-free
  out[threadIdx.x] = value;
}

int main() {
  int *out = zeros(64);
  int *in = counting(64);
  cudaFree(in);
  counting(64);
  copy<<<1, 64>>>(in, out);
  cudaDeviceSynchronize();
}
