// A reduction takes in lanes that have returned.
#include "../Memory.h"

__global__ void sum(const int *in, int *out, int n) {
  if (threadIdx.x >= n)
    return;
  int value = in[threadIdx.x];
  for (int distance = 16; distance > 0; distance /= 2)
    value += __shfl_down_sync(0xffffffff, value, distance); // BUG: sync-mask
  if (threadIdx.x == 0)
    *out = value;
}

int main() {
  sum<<<1, 32>>>(counting(20), zeros(1), 20);
  cudaDeviceSynchronize();
}
