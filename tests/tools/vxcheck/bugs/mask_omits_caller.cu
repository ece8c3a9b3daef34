// The whole warp votes with the mask of its lower half.
#include "../Memory.h"

__global__ void vote(unsigned *out) {
  out[threadIdx.x] = __ballot_sync(0x0000ffff, threadIdx.x % 3 == 0); // BUG: sync-mask
}

int main() {
  vote<<<1, 32>>>(zeros<unsigned>(32));
  cudaDeviceSynchronize();
}
