// Lanes that wait for each other with state that only the scheduler's frames can keep.
#include "buffers.cuh"

#include <mma.h>

constexpr unsigned kAll = 0xffffffff;

// Far more attempts than the stack has room for.
__device__ __noinline__ void lockByCalling(int *lock) {
  if (atomicCAS(lock, 0, 1) != 0)
    lockByCalling(lock);
}

__global__ void retryByRecursion(int *lock, volatile int *total) {
  lockByCalling(lock);
  __threadfence();
  *total = *total + threadIdx.x;
  __threadfence();
  atomicExch(lock, 0);
}

struct Large {
  int values[100];
};

// Each level changes its own copy of the argument.
__device__ int descend(Large own, int levels) {
  own.values[levels * 7] += levels;
  const int below =
      levels > 0 ? 2 * descend(own, levels - 1) : __shfl_xor_sync(kAll, own.values[0], 1);
  return below + own.values[threadIdx.x % 3 * 7];
}

__global__ void largeFrames(int *out) {
  Large large;
  for (int i = 0; i < 100; ++i)
    large.values[i] = (i + 1) * threadIdx.x + 1;
  out[threadIdx.x] = descend(large, threadIdx.x % 3);
}

__device__ __forceinline__ int sumOfScratch(int count) {
  volatile int *scratch = static_cast<int *>(alloca(count * sizeof(int)));
  for (int i = 0; i < count; ++i)
    scratch[i] = i + threadIdx.x;
  int sum = count & 1 ? __shfl_xor_sync(kAll, count, 1) : 3 * __shfl_xor_sync(kAll, -count, 1);
  for (int i = 0; i < count; ++i)
    sum += scratch[i];
  return sum;
}

__global__ void stackAllocations(int *out, int rounds) {
  int sum = 0;
  for (int round = 0; round < rounds; ++round)
    sum += sumOfScratch(1 + (threadIdx.x + round) % 4);
  out[threadIdx.x] = sum;
}

// The lanes come to a matrix operation one by one, from a lock.
__global__ void multiplyAfterLock(int *lock, volatile int *total, int *out) {
  using namespace nvcuda::wmma;
  __shared__ alignas(32) signed char factor[16 * 16];
  for (int i = threadIdx.x; i < 16 * 16; i += warpSize)
    factor[i] = i % 7 - 2;
  __syncwarp();
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
  *total = *total + 1;
  __threadfence();
  atomicExch(lock, 0);

  fragment<matrix_a, 16, 16, 16, signed char, row_major> a;
  fragment<matrix_b, 16, 16, 16, signed char, col_major> b;
  fragment<accumulator, 16, 16, 16, int> product;
  fill_fragment(product, 0);
  load_matrix_sync(a, factor, 16);
  load_matrix_sync(b, factor, 16);
  mma_sync(product, a, b, product);
  store_matrix_sync(out, product, 16, mem_row_major);
}

// Threads beyond the end pad the tile and return, and the others count on the padding.
__global__ void padAndReturn(int *out, int count) {
  __shared__ int tile[65];
  const int t = threadIdx.x;
  tile[t] = -1000;
  __syncthreads();
  if (t >= count) {
    tile[t] = 5;
    return;
  }
  tile[t] = t;
  __syncthreads();
  out[t] = tile[t] + tile[t + 1];
}

// The first warp is held at the barrier by the second, which waits for a lane that only returns.
__global__ void signalAndReturn(int *flag, int *out) {
  if (threadIdx.x < 20) {
    atomicAdd(flag, 1);
    return;
  }
  if (threadIdx.x >= 32)
    while (*static_cast<volatile int *>(flag) < 20) {
    }
  __syncthreads();
  out[threadIdx.x] = threadIdx.x;
}

int main() {
  check(cudaDeviceSetLimit(cudaLimitStackSize, 16 << 10));
  int *out = zeros<int>(256);
  retryByRecursion<<<2, 256>>>(zeros<int>(1), out);
  show("retry by recursion", out, 1);
  largeFrames<<<1, 64>>>(out);
  show("large frames", out, 64);
  stackAllocations<<<1, 32>>>(out, 3000);
  show("stack allocations", out, 32);
  multiplyAfterLock<<<1, 32>>>(zeros<int>(1), zeros<int>(1), out);
  show("multiply after a lock", out, 256);
  padAndReturn<<<1, 64>>>(out, 36);
  show("pad and return", out, 36);
  signalAndReturn<<<1, 64>>>(zeros<int>(1), out = zeros<int>(64));
  show("signal and return", out, 64);
}
