// One shared array runs into the next.
#include "../Memory.h"

__global__ void pairs(int *out) {
  __shared__ int first[32];
  __shared__ int second[32];
  first[threadIdx.x] = threadIdx.x;
  second[threadIdx.x] = -threadIdx.x;
  __syncthreads();
  int next = first[threadIdx.x + 1]; // BUG: out-of-bounds
  out[threadIdx.x] = next + second[31 - threadIdx.x];
}

int main() {
  pairs<<<1, 32>>>(zeros(32));
  cudaDeviceSynchronize();
}
