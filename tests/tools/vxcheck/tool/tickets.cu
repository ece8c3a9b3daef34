// No atomic function stands in for __threadfence, though the compiler puts a fence before some.
//
// RUN: vxcc -lineinfo %s -o %t
// RUN: vxcheck %t fenced
// RUN: not vxcheck %t 2>&1 | FileCheck %s
//
// CHECK: in kernel 'void publish<Increment>
// CHECK: in kernel 'void publish<Decrement>
// CHECK: in kernel 'void publish<Swap>
// CHECK: vxcheck: 3 findings in 3 launches
#include "../Memory.h"

// Each has its own line for the datum, since findings at the same lines are folded.
struct Increment {
  static __device__ void write(int *datum) { *datum = 1; }
  static __device__ void signal(unsigned *flag) { atomicInc(flag, 9); }
};

struct Decrement {
  static __device__ void write(int *datum) { *datum = 2; }
  static __device__ void signal(unsigned *flag) { atomicDec(flag, 9); }
};

struct Swap {
  static __device__ void write(int *datum) { *datum = 3; }
  static __device__ void signal(unsigned *flag) { atomicCAS(flag, 0, 1); }
};

template <class Way> __global__ void publish(int *data, unsigned *flag, bool isFenced) {
  if (blockIdx.x == 0) {
    Way::write(data);
    if (isFenced)
      __threadfence();
    Way::signal(flag);
    return;
  }
  while (atomicAdd(flag, 0) == 0) {
  }
  data[1] = data[0];
}

int main(int argc, char **) {
  publish<Increment><<<2, 1>>>(zeros(2), zeros<unsigned>(1), argc > 1);
  publish<Decrement><<<2, 1>>>(zeros(2), zeros<unsigned>(1), argc > 1);
  publish<Swap><<<2, 1>>>(zeros(2), zeros<unsigned>(1), argc > 1);
  return cudaDeviceSynchronize();
}
