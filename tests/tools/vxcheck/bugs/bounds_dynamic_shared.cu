// The launch gives elements where bytes are meant.
#include "../Memory.h"

__global__ void stage(int *out) {
  extern __shared__ int staged[];
  staged[threadIdx.x] = threadIdx.x; // BUG: out-of-bounds
  __syncthreads();
  out[threadIdx.x] = staged[0];
}

int main() {
  stage<<<1, 32, 32>>>(zeros(32));
  cudaDeviceSynchronize();
}
