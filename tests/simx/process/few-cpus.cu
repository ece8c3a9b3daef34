// Blocks that each wait for the one before end on many more host threads than there are CPUs.
// bench/simx/run has what that costs.
// RUN: vxcc %s -o %t
// RUN: env VORTEX_SIMX_THREADS=16 %t | FileCheck %s

#include <cstdio>
#include <sched.h>

__device__ volatile unsigned turn;

__global__ void chain() {
  while (turn != blockIdx.x) {
  }
  for (volatile int i = 0; i < 20; i = i + 1) {
  }
  turn = blockIdx.x + 1;
}

int main() {
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  sched_setaffinity(0, sizeof one, &one);

  chain<<<1000, 1>>>();
  unsigned last = 0;
  cudaMemcpyFromSymbol(&last, turn, sizeof last);
  // CHECK: 1000 turns
  printf("%u turns\n", last);
}
