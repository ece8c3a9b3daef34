// Only the threads that still add wait.
#include "../Memory.h"

__global__ void sum(const int *in, int *out) {
  __shared__ int partial[128];
  int t = threadIdx.x;
  partial[t] = in[t];
  __syncthreads();
  for (int width = 64; width > 0; width /= 2) {
    if (t < width) {
      partial[t] += partial[t + width];
      __syncthreads(); // BUG: barrier-divergence
    }
  }
  if (t == 0)
    *out = partial[0];
}

int main() {
  sum<<<1, 128>>>(counting(128), zeros(1));
  cudaDeviceSynchronize();
}
