// PTX wants the source of a copy aligned even if only a part is read. An H200 does not fault, but
// copies the wrong bytes.
// RUN: vxcc %s -o %t
// RUN: %t | FileCheck %s

// CHECK: at 16: cudaSuccess
// CHECK: at 8: cudaErrorMisalignedAddress

#include <cstdio>
#include <cuda_pipeline.h>

__global__ void copyThreeOfFour(const char *from, float4 *to) {
  __shared__ float4 cell;
  __pipeline_memcpy_async(&cell, from, sizeof cell, sizeof(float));
  __pipeline_commit();
  __pipeline_wait_prior(0);
  *to = cell;
}

int main() {
  float4 *cells;
  cudaMallocManaged(&cells, 2 * sizeof *cells);
  for (const int offset : {16, 8}) {
    copyThreeOfFour<<<1, 1>>>(reinterpret_cast<char *>(cells) + offset, cells);
    printf("at %d: %s\n", offset, cudaGetErrorName(cudaDeviceSynchronize()));
  }
}
