// Threads read their neighbours' slots at once.
#include "../Memory.h"

__global__ void reverse(int *x) {
  __shared__ int tile[128];
  tile[threadIdx.x] = x[threadIdx.x];       // BUG: data-race
  x[threadIdx.x] = tile[127 - threadIdx.x]; // BUG: data-race
}

int main() {
  reverse<<<1, 128>>>(counting(128));
  cudaDeviceSynchronize();
}
