// A tiled loop lies inside the check for the edge.
#include "../Memory.h"

__global__ void sumTiles(const int *in, int *out, int rows, int columns) {
  int x = threadIdx.x, y = threadIdx.y;
  if (y < rows && x < columns) {
    int sum = 0;
    for (int tile = 0; tile < columns; ++tile) {
      sum += in[tile];
      __syncthreads(); // BUG: barrier-divergence
    }
    out[y * columns + x] = sum;
  }
}

int main() {
  sumTiles<<<1, dim3(16, 16)>>>(counting(16), zeros(160), 10, 16);
  cudaDeviceSynchronize();
}
