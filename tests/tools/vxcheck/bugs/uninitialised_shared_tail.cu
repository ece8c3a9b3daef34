// A reduction takes in the slots of the threads beyond the input.
#include "../Memory.h"

__global__ void sum(const int *in, int *out, int n) {
  __shared__ int partial[64];
  int t = threadIdx.x;
  if (t < n)
    partial[t] = in[t];
  __syncthreads();
  for (int width = 32; width > 0; width /= 2) {
    if (t < width)
      partial[t] += partial[t + width]; // BUG: uninitialised-read
    __syncthreads();
  }
  if (t == 0)
    *out = partial[0];
}

int main() {
  sum<<<1, 64>>>(counting(50), zeros(1), 50);
  cudaDeviceSynchronize();
}
