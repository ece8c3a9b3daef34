// flags: -rdc=true
// A thread may launch more children in a loop than can be pending at once. A wide grid may not.
#include "check.h"

__device__ int accepted, ran;

__global__ void leaf() { atomicAdd(&ran, 1); }

__global__ void spawn(int launches, cudaStream_t stream, bool hasGrandchild) {
  for (int index = 0; index < launches; ++index) {
    if (hasGrandchild && index == 0)
      spawn<<<1, 1, 0, stream>>>(1, cudaStreamFireAndForget, false);
    leaf<<<1, 1, 0, stream>>>();
    atomicAdd(&accepted, cudaGetLastError() == cudaSuccess);
  }
}

__global__ void report(int wanted) {
  printf("%s of %d accepted, and %s ran\n", accepted == wanted ? "all" : "not all", wanted,
         ran == accepted ? "those" : "others");
  accepted = ran = 0;
}

void run(int blocks, int launches, cudaStream_t stream, bool hasGrandchild = false) {
  spawn<<<blocks, 1>>>(launches, stream, hasGrandchild);
  report<<<1, 1>>>(blocks * launches + hasGrandchild);
  CHECK(cudaDeviceSynchronize());
}

int main() {
  run(1, 10000, nullptr);
  run(1, 3000, cudaStreamFireAndForget, true);
  run(8, 400, nullptr);
  run(10000, 1, nullptr);
}
