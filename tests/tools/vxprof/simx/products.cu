// Two wmma products in a row are one instruction, which the tools name and count.
// RUN: vxcc %s -o %t
// RUN: vxdump -d %t | FileCheck %s --check-prefix=CODE
// RUN: vxprof --json %t.json %t
// RUN: FileCheck %s < %t.json

// CODE: mma.f16
// CODE-NOT: mma.
// CHECK: "flops":{{ ?}}16384
// CHECK: "tensor":{{ ?}}1,

#include <mma.h>

using namespace nvcuda::wmma;

__device__ half factors[2][16 * 16];
__device__ float results[16 * 16];

__global__ void multiply() {
  fragment<matrix_a, 16, 16, 16, half, row_major> a;
  fragment<matrix_b, 16, 16, 16, half, col_major> b;
  fragment<accumulator, 16, 16, 16, float> sums;
  fill_fragment(sums, 0);
#pragma unroll
  for (int i = 0; i < 2; ++i) {
    load_matrix_sync(a, factors[i], 16);
    load_matrix_sync(b, factors[i], 16);
    mma_sync(sums, a, b, sums);
  }
  store_matrix_sync(results, sums, 16, mem_row_major);
}

int main() {
  multiply<<<1, 32>>>();
  return cudaDeviceSynchronize();
}
