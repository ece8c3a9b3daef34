// The barrier is inside the bounds check, and nothing follows that.
#include "../Memory.h"

__global__ void reverse(const int *in, int *out, int n) {
  __shared__ int tile[128];
  int t = threadIdx.x;
  if (t < n) {
    tile[t] = in[t];
    __syncthreads(); // BUG: barrier-divergence
    out[t] = tile[n - 1 - t];
  }
}

int main() {
  reverse<<<1, 128>>>(counting(100), zeros(100), 100);
  cudaDeviceSynchronize();
}
