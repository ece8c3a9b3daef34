// The block is wider than its tile.
#include "../Memory.h"

__global__ void reverse(int *out) {
  __shared__ int tile[60];
  tile[threadIdx.x] = threadIdx.x; // BUG: out-of-bounds
  __syncthreads();
  out[threadIdx.x] = tile[threadIdx.x % 60];
}

int main() {
  reverse<<<1, 64>>>(zeros(64));
  cudaDeviceSynchronize();
}
