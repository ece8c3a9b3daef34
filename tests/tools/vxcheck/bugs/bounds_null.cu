// An optional output is null.
#include "../Memory.h"

__global__ void report(int *count) {
  *count = 1; // BUG: out-of-bounds
}

int main() {
  report<<<1, 1>>>(nullptr);
  cudaDeviceSynchronize();
}
