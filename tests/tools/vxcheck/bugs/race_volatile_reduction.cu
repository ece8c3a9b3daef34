// The reduction from before Volta trusts the lanes to run in step.
#include "../Memory.h"

__global__ void sum(const int *in, int *out) {
  __shared__ volatile int partial[64];
  int t = threadIdx.x;
  partial[t] = in[t];
  partial[t + 32] = 0;
  __syncwarp();
  for (int width = 16; width > 0; width /= 2)
    partial[t] += partial[t + width]; // BUG: data-race
  if (t == 0)
    *out = partial[0];
}

int main() {
  sum<<<1, 32>>>(counting(32), zeros(1));
  cudaDeviceSynchronize();
}
