// Counts values by their last digit: first within a block, then across the grid.

#include <cstdio>

constexpr int kBins = 10;
constexpr int kBlock = 128;
constexpr int kCount = 4096;

__global__ void countDigits(const int *values, int count, int *totals) {
  __shared__ int bins[kBins];
  if (threadIdx.x < kBins)
    bins[threadIdx.x] = 0;
  __syncthreads();

  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
    atomicAdd(&bins[values[i] % kBins], 1);
  __syncthreads();

  if (threadIdx.x < kBins)
    atomicAdd(&totals[threadIdx.x], bins[threadIdx.x]);
}

int main() {
  int *values = nullptr;
  int *totals = nullptr;
  cudaMallocManaged(&values, kCount * sizeof(int));
  cudaMallocManaged(&totals, kBins * sizeof(int));
  for (int i = 0; i < kCount; ++i)
    values[i] = i * i;
  cudaMemset(totals, 0, kBins * sizeof(int));

  countDigits<<<4, kBlock>>>(values, kCount, totals);
  if (cudaDeviceSynchronize() != cudaSuccess)
    return 1;
  for (int digit = 0; digit < kBins; ++digit)
    std::printf("%d squares end in %d\n", totals[digit], digit);
  cudaFree(values);
  cudaFree(totals);
}
