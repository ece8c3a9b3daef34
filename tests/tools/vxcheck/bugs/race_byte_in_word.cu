// A byte is written while its word is read.
#include "../Memory.h"

__global__ void patch(int *out) {
  __shared__ int word;
  if (threadIdx.x == 0)
    word = 0;
  __syncthreads();
  if (threadIdx.x == 40)
    reinterpret_cast<char *>(&word)[2] = 1; // BUG: data-race
  out[threadIdx.x] = word;                  // BUG: data-race
}

int main() {
  patch<<<1, 64>>>(zeros(64));
  cudaDeviceSynchronize();
}
