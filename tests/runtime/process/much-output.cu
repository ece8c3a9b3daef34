// printf loses nothing, far beyond the 1 MiB that a real GPU keeps.
// RUN: vxcc %s -o %t
// RUN: %t | sort -u | count 131072

#include <cstdio>

__global__ void say() { printf("block %u, thread %u\n", blockIdx.x, threadIdx.x); }

int main() {
  say<<<512, 256>>>();
  return cudaDeviceSynchronize();
}
