// RUN: vxcc %s -o %t
// RUN: %t | FileCheck %s --check-prefix=USUAL
// USUAL: 8 GiB: cudaErrorMemoryAllocation

// RUN: env VORTEX_MEMORY_GIB=40 %t | FileCheck %s
// RUN: env VORTEX_MEMORY_GIB=40 VORTEX_SIMX_TRANSLATE_AFTER=1 %t | FileCheck %s
// RUN: env VORTEX_MEMORY_GIB=40 VORTEX_DRIVER=rtlsim %t | FileCheck %s
// CHECK: 40 GiB: cudaSuccess
// CHECK: the last mark is 35

// RUN: env VORTEX_MEMORY_GIB=16G %t 2>&1 | FileCheck %s --check-prefix=BAD
// BAD: vortex: error: VORTEX_MEMORY_GIB is '16G', but must be a number from 1 to 256
// BAD: cudaErrorNoDevice

#include <cstdio>

constexpr size_t kMarks = 36;

__global__ void mark(char *memory) { memory[size_t{threadIdx.x} << 30] = threadIdx.x; }

int main() {
  size_t free = 0, total = 0;
  cudaMemGetInfo(&free, &total);
  char *memory = nullptr;
  printf("%zu GiB: %s\n", total >> 30, cudaGetErrorName(cudaMalloc(&memory, kMarks << 30)));
  if (!memory)
    return 0;
  mark<<<1, kMarks>>>(memory);
  char last = 0;
  cudaMemcpy(&last, memory + ((kMarks - 1) << 30), 1, cudaMemcpyDeviceToHost);
  printf("the last mark is %d\n", last);
}
