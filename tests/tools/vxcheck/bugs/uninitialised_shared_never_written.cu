// No thread ever writes the shared array.
#include "../Memory.h"

__global__ void read(int *out) {
  __shared__ int tile[32];
  out[threadIdx.x] = tile[threadIdx.x] + 1; // BUG: uninitialised-read
}

int main() {
  read<<<1, 32>>>(zeros(32));
  cudaDeviceSynchronize();
}
