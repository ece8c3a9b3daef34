// A callee writes far beyond its caller's array.
#include "../Memory.h"

__device__ __noinline__ void mark(int *flags, int index) {
  flags[index] = 1; // BUG: out-of-bounds
}

__global__ void visit(int *out, int index) {
  int flags[4] = {};
  mark(flags, index);
  *out = flags[index % 4];
}

int main() {
  visit<<<1, 1>>>(zeros(1), 5000);
  cudaDeviceSynchronize();
}
