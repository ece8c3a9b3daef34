// RUN: vxcc -lineinfo %s -o %t
// RUN: not vxcheck %t 2>&1 | FileCheck %s --implicit-check-not=__syncwarp --implicit-check-not=sync-mask
#include "../Memory.h"

// The first race that shows is between lanes, but warps race at the same lines, and need more.
// CHECK: races with a {{.*}} by another warp
// CHECK: note: __syncthreads() orders the warps of a block
// CHECK: vxcheck: 1 finding in 2 launches
__global__ void lacksBarrier(int *out, int rounds) {
  __shared__ int tile[128];
  int total = 0;
  for (int round = 0; round < rounds; ++round) {
    tile[threadIdx.x] = round + threadIdx.x;
    __syncthreads();
    total += tile[threadIdx.x == 127 ? 64 : threadIdx.x ^ 1];
  }
  out[threadIdx.x] = total;
}

// The other side of the branch uses the register that holds the mask.
__global__ void masksByBallot(int *out) {
  const int lane = threadIdx.x;
  const unsigned odd = __ballot_sync(~0U, lane & 1);
  if (lane & 1)
    out[lane] = __shfl_xor_sync(odd, 100 + lane, 2);
  else
    out[lane] = 1000 / (lane * lane + 7);
}

int main() {
  lacksBarrier<<<1, 128>>>(zeros(128), 4);
  masksByBallot<<<1, 32>>>(zeros(32));
  return cudaDeviceSynchronize();
}
