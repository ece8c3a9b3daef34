// Findings, and the faults of plain runs, show the callers on the device and on the host.
//
// RUN: vxcc -g %s -o %t
// RUN: not vxcheck %t 2>&1 | FileCheck %s --check-prefixes=CHECK,FINDING
// RUN: not %t 2>&1 | FileCheck %s --check-prefixes=CHECK,FAULT
// RUN: env VORTEX_SIMX_TRANSLATE_AFTER=1 not %t 2>&1 | FileCheck %s --check-prefixes=CHECK,FAULT
// RUN: not vxcheck --json=%t.json --sarif=%t.sarif %t
// RUN: grep '"function": "descend(int\*, long, int)"' %t.json
// RUN: grep '"frames"' %t.sarif

__device__ void poke(int *x, long at) {
  // FINDING:      callers.cu:[[#@LINE+3]]: error: atomic access {{.*}} [out-of-bounds]
  // FINDING:      | atomicAdd
  // FAULT:        vortex: error: store to an illegal address {{.*}}callers.cu:[[#@LINE+1]]
  atomicAdd(&x[at], 1);
}

__device__ __noinline__ void descend(int *x, long at, int depth) {
  // CHECK-NEXT: called from {{.*}}callers.cu:[[#@LINE+3]], in descend
  // CHECK-NEXT: called from {{.*}}callers.cu:[[#@LINE+4]], in descend
  if (depth == 0)
    poke(x, at);
  else
    descend(x, at, depth - 1);
  __threadfence();
}

__device__ void prepare(int *x, long at) {
  // CHECK-NEXT: called from {{.*}}callers.cu:[[#@LINE+1]], in prepare
  descend(x, at, threadIdx.x);
}

__global__ void kernel(int *x, long at) {
  if (threadIdx.x == 1)
    // CHECK-NEXT: called from {{.*}}callers.cu:[[#@LINE+1]], in kernel
    prepare(x, at);
  x[0] = 0;
}

int *allocate() {
  int *x = nullptr;
  cudaMalloc(&x, 4);
  return x;
}

void launch(int *x) {
  // CHECK: launched at {{.*}}callers.cu:[[#@LINE+1]]
  kernel<<<1, 2>>>(x, 1L << 40);
}

int main() {
  // CHECK: called from {{.*}}callers.cu:[[#@LINE+1]], in main
  launch(allocate());
  return cudaDeviceSynchronize() != cudaSuccess;
}
