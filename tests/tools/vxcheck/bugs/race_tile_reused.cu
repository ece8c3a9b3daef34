// The next tile is loaded while other warps still read this one.
#include "../Memory.h"

__global__ void sumTiles(const int *in, int *out, int tiles) {
  __shared__ int tile[64];
  int sum = 0;
  for (int i = 0; i < tiles; ++i) {
    tile[threadIdx.x] = in[i * 64 + threadIdx.x]; // BUG: data-race
    __syncthreads();
    sum += tile[63 - threadIdx.x]; // BUG: data-race
  }
  out[threadIdx.x] = sum;
}

int main() {
  sumTiles<<<1, 64>>>(zeros(256), zeros(64), 4);
  cudaDeviceSynchronize();
}
