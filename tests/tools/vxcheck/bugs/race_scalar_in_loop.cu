// A factor is replaced while other warps still use it.
#include "../Memory.h"

__global__ void weigh(const int *in, int *out, int n) {
  __shared__ int factor;
  if (threadIdx.x == 0)
    factor = in[1];
  __syncthreads();
  int sum = 0;
  for (int i = 0; i < n; ++i)
    sum += factor * in[i]; // BUG: data-race
  out[threadIdx.x] = sum;
  if (threadIdx.x == 63)
    factor = in[2]; // BUG: data-race
}

int main() {
  weigh<<<1, 64>>>(counting(8), zeros(64), 8);
  cudaDeviceSynchronize();
}
