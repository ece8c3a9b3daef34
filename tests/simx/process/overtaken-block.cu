// Every block runs once, also where a later one has started beside an earlier one, and ended first.
// RUN: vxcc %s -o %t
// RUN: env VORTEX_SIMX_THREADS=1 VORTEX_SIMX_TRANSLATE_AFTER=1 %t | FileCheck %s
// CHECK: {{^}}0 blocks

constexpr int kBlocks = 20000;
constexpr int kWaiter = 1000;

__managed__ int runs[kBlocks];

__global__ void count() {
  while (blockIdx.x == kWaiter && atomicAdd(&runs[kWaiter + 1], 0) == 0)
    continue;
  atomicAdd(&runs[blockIdx.x], 1);
}

int main() {
  count<<<kBlocks, 1>>>();
  cudaDeviceSynchronize();
  int wrong = 0;
  for (const int times : runs)
    wrong += times != 1;
  printf("%d blocks did not run exactly once\n", wrong);
}
