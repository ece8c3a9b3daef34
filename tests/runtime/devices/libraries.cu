// A library's kernels run on every device, each with variables of its own but for managed ones.
// RUN: vxcc -DLIBRARY -fatbin %s -o %t.fatbin
// RUN: vxcc %s -o %t -lcuda
// RUN: env VORTEX_DEVICES=2 %t %t.fatbin | FileCheck %s
// CHECK:      2 kernels: add clear
// CHECK-NEXT: parameter 1: 8 bytes at 8
// CHECK-NEXT: device 0: 11
// CHECK-NEXT: device 1: 12
// CHECK-NEXT: 2 launches, and total is cudaErrorSymbolNotFound
// CHECK-NEXT: same library 1, same module 1
// CHECK-NEXT: unloaded: cudaErrorInvalidResourceHandle

#ifdef LIBRARY

extern "C" {
__device__ long total = 10;
__managed__ int launches;
__global__ void add(char, long term) {
  total += term;
  ++launches;
}
__global__ void clear() { total = 0; }
}

#else

#include "../programs/check_driver.h"

int main(int, char **words) {
  cudaLibrary_t library;
  CHECK(cudaLibraryLoadFromFile(&library, words[1], nullptr, nullptr, 0, nullptr, nullptr, 0));
  unsigned count;
  cudaKernel_t kernels[2], add;
  CHECK(cudaLibraryGetKernelCount(&count, library));
  CHECK(cudaLibraryEnumerateKernels(kernels, 2, library));
  const char *names[2];
  for (int index = 0; index < 2; ++index)
    CHECK(cuKernelGetName(&names[index], kernels[index]));
  printf("%u kernels: %s %s\n", count, names[0], names[1]);

  size_t offset, size;
  CHECK(cudaLibraryGetKernel(&add, library, "add"));
  CHECK(cuKernelGetParamInfo(add, 1, &offset, &size));
  printf("parameter 1: %zu bytes at %zu\n", size, offset);

  char unused = 0;
  long term = 0, *total;
  void *arguments[] = {&unused, &term};
  for (int device = 0; device < 2; ++device) {
    CHECK(cudaSetDevice(device));
    ++term;
    CHECK(cudaLaunchKernel(add, 1, 1, arguments));
    CHECK(cudaLibraryGetGlobal((void **)&total, nullptr, library, "total"));
    printf("device %d: %ld\n", device, fetch(total));
  }

  int *launches;
  CHECK(cudaLibraryGetManaged((void **)&launches, nullptr, library, "launches"));
  const cudaError_t unmanaged = cudaLibraryGetManaged((void **)&total, nullptr, library, "total");
  printf("%d launches, and total is %s\n", *launches, cudaGetErrorName(unmanaged));

  CUlibrary owner;
  CUfunction function;
  CUmodule ofLibrary, ofFunction;
  CHECK(cuKernelGetLibrary(&owner, add));
  CHECK(cuKernelGetFunction(&function, add));
  CHECK(cuFuncGetModule(&ofFunction, function));
  CHECK(cuLibraryGetModule(&ofLibrary, library));
  printf("same library %d, same module %d\n", owner == library, ofLibrary == ofFunction);

  CHECK(cudaLibraryUnload(library));
  printf("unloaded: %s\n", cudaGetErrorName(cudaLaunchKernel(add, 1, 1, arguments)));
}

#endif
