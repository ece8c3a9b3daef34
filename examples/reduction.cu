// Sums an array in three stages: shuffles in a warp, shared memory in a block, an atomic in the
// grid.

#include "check.h"

constexpr int kBlock = 256;
constexpr int kWarp = 32;

__managed__ unsigned long long total;

__device__ unsigned long long sumOverWarp(unsigned long long value) {
  for (int distance = kWarp / 2; distance > 0; distance /= 2)
    value += __shfl_down_sync(0xFFFFFFFF, value, distance);
  return value;
}

__global__ void sum(const int *values, int count) {
  __shared__ unsigned long long warpSums[kBlock / kWarp];
  unsigned long long mine = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
    mine += values[i];

  mine = sumOverWarp(mine);
  if (threadIdx.x % kWarp == 0)
    warpSums[threadIdx.x / kWarp] = mine;
  __syncthreads();

  if (threadIdx.x < kWarp) {
    mine = sumOverWarp(threadIdx.x < kBlock / kWarp ? warpSums[threadIdx.x] : 0);
    if (threadIdx.x == 0)
      atomicAdd(&total, mine);
  }
}

int main() {
  constexpr int kCount = 100000;
  int *values = nullptr;
  CHECK(cudaMallocManaged(&values, kCount * sizeof(int)));
  for (int i = 0; i < kCount; ++i)
    values[i] = i + 1;

  sum<<<8, kBlock>>>(values, kCount);
  CHECK(cudaDeviceSynchronize());
  CHECK(cudaFree(values));
  std::printf("1 + 2 + ... + %d = %llu\n", kCount, total);
  return total != 1ULL * kCount * (kCount + 1) / 2;
}
