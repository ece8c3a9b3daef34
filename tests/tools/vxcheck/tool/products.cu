// An uninitialised element of a factor taints one row or column of the sums, and no others.
// RUN: vxcc -lineinfo %s -o %t
// RUN: vxcheck %t 1 1
// RUN: not vxcheck %t 3 1 2>&1 | FileCheck %s
// RUN: not vxcheck %t 1 13 2>&1 | FileCheck %s
// CHECK: uninitialised-read

#include "../Memory.h"

#include <mma.h>

using namespace nvcuda::wmma;

constexpr int kSide = 16;

__global__ void multiply(int row, int column, float *kept) {
  __shared__ half a[kSide * kSide], b[kSide * kSide];
  __shared__ float c[kSide * kSide];
  for (int i = threadIdx.x; i < kSide * kSide; i += warpSize) {
    if (i != 3 * kSide + 5)
      a[i] = 1;
    if (i != 13 * kSide + 10)
      b[i] = 2;
  }
  __syncwarp();

  fragment<matrix_a, kSide, kSide, kSide, half, row_major> left;
  fragment<matrix_b, kSide, kSide, kSide, half, col_major> right;
  fragment<accumulator, kSide, kSide, kSide, float> sums;
  load_matrix_sync(left, a, kSide);
  load_matrix_sync(right, b, kSide);
  fill_fragment(sums, 0);
  mma_sync(sums, left, right, sums);
  store_matrix_sync(c, sums, kSide, mem_row_major);
  __syncwarp();
  if (threadIdx.x == 0)
    *kept = c[row * kSide + column];
}

int main(int, char **argv) {
  float *kept = zeros<float>(1);
  multiply<<<1, 32>>>(std::atoi(argv[1]), std::atoi(argv[2]), kept);
  expect(kept, 2 * kSide);
}
