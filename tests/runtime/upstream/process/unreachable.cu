// What the device cannot reach or hold is refused, and a software trap names its line.
// RUN: vxcc --vortex=upstream -lineinfo %s -o %t -lcuda
// RUN: %{upstream} %t 2>&1 | FileCheck %s

#include <cstdio>
#include <cstring>
#include <cuda.h>

__global__ void store(int *word) { *word = 1; }

__global__ void trapIn(unsigned thread) {
  if (blockIdx.y == 1 && threadIdx.x == thread)
    __trap();
}

__global__ void printMuch(const char *text) {
  // Each record keeps a copy of the text.
  printf("%s", text);
}

void report(cudaError_t error) { fprintf(stderr, "%s\n", cudaGetErrorName(error)); }

int main() {
  static int registered;
  cudaHostRegister(&registered, sizeof registered, cudaHostRegisterMapped);
  store<<<1, 1>>>(&registered);
  // CHECK: cannot launch kernel 'store(int*)': {{.*}} cudaHostGetDevicePointer
  // CHECK-NEXT: cudaErrorInvalidValue
  report(cudaDeviceSynchronize());

  // CHECK-NEXT: virtual memory 0
  int isSupported = 1;
  cuDeviceGetAttribute(&isSupported, CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED, 0);
  fprintf(stderr, "virtual memory %d\n", isSupported);

  // CHECK-NEXT: cannot map memory at reserved addresses
  // CHECK-NEXT: refused
  CUdeviceptr range;
  if (cuMemAddressReserve(&range, 2 << 20, 0, 0, 0) != CUDA_SUCCESS)
    fputs("refused\n", stderr);

  // CHECK-NEXT: cudaErrorMemoryAllocation
  void *large;
  report(cudaMalloc(&large, size_t{6} << 30));

  // CHECK-NEXT: trap in kernel 'trapIn(unsigned int)', block (0,1,0), thread (33,0,0),
  // CHECK-SAME: unreachable.cu:13
  // CHECK-NEXT: cudaErrorLaunchFailure
  trapIn<<<dim3(1, 2), 64>>>(33);
  report(cudaDeviceSynchronize());

  // CHECK-NEXT: too much printf output
  // CHECK-NEXT: cudaErrorLaunchFailure
  cudaDeviceReset();
  char *text;
  cudaMallocManaged(&text, 1 << 16);
  memset(text, 'x', (1 << 16) - 1);
  text[(1 << 16) - 1] = '\0';
  freopen("/dev/null", "w", stdout);
  printMuch<<<1, 288>>>(text);
  report(cudaDeviceSynchronize());
}
