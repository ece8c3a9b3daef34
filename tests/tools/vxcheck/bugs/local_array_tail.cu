// Half of a table is filled, and all of it is used.
#include "../Memory.h"

__global__ void lookUp(const int *in, int *out, int filled) {
  int table[64];
  for (int i = 0; i < filled; ++i)
    table[i] = in[i];
  const int value = table[2 * threadIdx.x]; // BUG: uninitialised-read
  out[threadIdx.x] = value + 1;
}

int main() {
  lookUp<<<1, 32>>>(counting(32), zeros(32), 32);
  cudaDeviceSynchronize();
}
