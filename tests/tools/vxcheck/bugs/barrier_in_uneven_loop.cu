// The trip count depends on the thread.
#include "../Memory.h"

__global__ void sum(const int *in, int *out, int n) {
  int total = 0;
  for (int i = threadIdx.x; i < n; i += blockDim.x) {
    total += in[i];
    __syncthreads(); // BUG: barrier-divergence
  }
  out[threadIdx.x] = total;
}

int main() {
  sum<<<1, 64>>>(counting(100), zeros(64), 100);
  cudaDeviceSynchronize();
}
