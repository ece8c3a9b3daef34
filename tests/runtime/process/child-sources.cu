// What the runtime in kernels asks of a source file, and what it must not take from one.

// RUN: not vxcc -DLAUNCHES -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=LAUNCH
// LAUNCH: error: kernel launch from __device__ or __global__ function requires relocatable
// LAUNCH: note: a launch from a kernel needs separate compilation mode (-rdc=true)
// RUN: not vxcc -DCALLS -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=CALL
// CALL: undefined device function 'cudaFree'
// CALL: -rdc=true

// The child may be in another file, and the default stream may be each thread's.
// RUN: vxcc -dc -DCHILD %s -o %t.child.o
// RUN: vxcc -dc -G --default-stream per-thread -DLAUNCHES -DCALLS %s -o %t.o
// RUN: vxcc %t.o %t.child.o -lcudadevrt -o %t
// RUN: %t | FileCheck %s
// CHECK: child 7

#include <cstdio>
#include <memory>

__global__ void child(const char *number);

#ifdef CHILD
__global__ void child(const char *number) { printf("child %d\n", *number); }
#else
__global__ void parent(char *number) {
#ifdef CALLS
  cudaFree(number == nullptr ? number : nullptr);
#endif
#ifdef LAUNCHES
  cudaMemsetAsync(number, 7, 1);
  child<<<1, 1>>>(number);
#endif
}

int main() {
  char *number;
  cudaMalloc(&number, 1);
  // The host's functions have overloads for the device, and can still be named without a call.
  const std::unique_ptr<void, decltype(&cudaFree)> owner(number, cudaFree);
  const std::shared_ptr<void> nothing(nullptr, cudaFree);
  // Clang takes a lambda for code of both sides.
  [&] { parent<<<1, 1>>>(number); }();
  return cudaDeviceSynchronize();
}
#endif
