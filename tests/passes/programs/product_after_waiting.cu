// Lanes leave a lock one by one, and the tensor core needs them all at once.
#include <cstdio>
#include <mma.h>

using namespace nvcuda::wmma;

__device__ int lock, turns;
__device__ float results[16 * 16];

__global__ void multiply() {
  while (atomicCAS(&lock, 0, 1) != 0) {
  }
  atomicAdd(&turns, 1);
  atomicExch(&lock, 0);

  fragment<matrix_a, 16, 16, 16, half, row_major> a;
  fragment<matrix_b, 16, 16, 16, half, col_major> b;
  fragment<accumulator, 16, 16, 16, float> sums;
  fill_fragment(a, 2);
  fill_fragment(b, 3);
  fill_fragment(sums, 1);
  mma_sync(sums, a, b, sums);
  store_matrix_sync(results, sums, 16, mem_row_major);
}

int main() {
  multiply<<<1, 32>>>();
  float found[16 * 16] = {};
  std::puts(cudaGetErrorName(cudaMemcpyFromSymbol(found, results, sizeof found)));
  std::printf("%g %g\n", found[0], found[16 * 16 - 1]);
}
