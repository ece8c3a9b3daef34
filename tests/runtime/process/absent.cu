// A function that vxcc cannot serve refuses, and names itself once.
// RUN: vxcc %s -o %t -lcuda
// RUN: %t 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK:      warning: cudaImportExternalMemory is not supported
// CHECK-NEXT: cudaErrorNotSupported, last 801
// CHECK-NEXT: cudaErrorNotSupported, last 801
// CHECK-NEXT: warning: cuGreenCtxDestroy is not supported
// CHECK-NEXT: 801 801, last 0

// Graphics are not even declared.
// RUN: not vxcc -DGRAPHICS %s -o %t 2>&1 | FileCheck %s --check-prefix=GRAPHICS
// GRAPHICS: error: {{.*}}'cudaGraphicsUnregisterResource'

#include <cstdio>
#include <cuda.h>

int main() {
#ifdef GRAPHICS
  cudaGraphicsUnregisterResource(nullptr);
#endif
  for (int round = 0; round < 2; ++round) {
    const cudaExternalMemoryHandleDesc handle{cudaExternalMemoryHandleTypeOpaqueFd};
    cudaExternalMemory_t memory;
    const char *name = cudaGetErrorName(cudaImportExternalMemory(&memory, &handle));
    fprintf(stderr, "%s, last %d\n", name, cudaGetLastError());
  }
  decltype(cuGreenCtxDestroy) *found = nullptr;
  cuGetProcAddress("cuGreenCtxDestroy", (void **)&found, CUDA_VERSION, 0, nullptr);
  const CUresult direct = cuGreenCtxDestroy(nullptr), indirect = found(nullptr);
  fprintf(stderr, "%d %d, last %d\n", direct, indirect, cudaGetLastError());
}
