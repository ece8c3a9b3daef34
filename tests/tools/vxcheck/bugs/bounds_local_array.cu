// An index is one past a local array.
#include "../Memory.h"

__global__ void pick(int *out, int last) {
  int squares[8];
  for (int i = 0; i < 8; ++i)
    squares[i] = i * threadIdx.x;
  out[threadIdx.x] = squares[last]; // BUG: out-of-bounds
}

int main() {
  pick<<<1, 32>>>(zeros(32), 8);
  cudaDeviceSynchronize();
}
