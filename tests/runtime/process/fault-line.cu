// A fault is one line, which names the source line if the image has lines. The host goes on.
// RUN: vxcc -lineinfo %s -o %t
// RUN: %t 2>&1 | FileCheck %s --implicit-check-not=vortex

#include <cstdio>

template <class T> __global__ void poke(T *at) {
  if (blockIdx.y == 1 && threadIdx.x == 33)
    // CHECK: vortex: error: store to an illegal address in kernel 'void poke<int>(int*)', block
    // CHECK-SAME: (0,1,0), thread (33,0,0), address 0x8, pc 0x{{.*}}fault-line.cu:[[@LINE+1]]
    at[2] = 1;
}

int main() {
  poke<int><<<dim3(1, 2), 64>>>(nullptr);
  poke<int><<<dim3(1, 2), 64>>>(nullptr);
  // CHECK: an illegal memory access was encountered
  puts(cudaGetErrorString(cudaDeviceSynchronize()));
}
