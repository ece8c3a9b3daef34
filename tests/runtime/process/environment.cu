// RUN: vxcc %s -o %t
// RUN: %t 2>&1 | FileCheck %s --check-prefix=QUIET --implicit-check-not={{.}}
// QUIET: cudaSuccess

// RUN: env VORTEX_LOG=1 %t 2>&1 >/dev/null | FileCheck %s --check-prefix=LOG
// LOG: [VXDRV] open device: driver=simx
// LOG: [VXDRV] global memory: alloc_base=0x{{[0-9a-f]+}} size=8589934592
// LOG: [VXDRV] launch idle(): grid=(3,1,1) block=(5,1,1)

// RUN: env VORTEX_DRIVER=../simx %t 2>&1 | FileCheck %s --implicit-check-not={{.}}
// CHECK: vortex: error: unknown VORTEX_DRIVER '../simx'; the valid names are simx, rtlsim,
// CHECK-SAME: {{ }}upstream:PATH
// CHECK: cudaErrorNoDevice

// The reservations shrink to fit a limit on address space.
// RUN: bash -c 'ulimit -v 2000000 && "$0"' %t | FileCheck %s --check-prefix=QUIET

#include <cstdio>

__global__ void idle() {
  if (threadIdx.y > 0)
    printf("never\n");
}

int main() {
  idle<<<3, 5>>>();
  puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
