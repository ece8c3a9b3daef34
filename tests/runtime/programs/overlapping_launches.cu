// Launches of one kernel that wait for each other keep their own arguments, shared memory, grid
// barriers and output. The program checks itself.
#include <cooperative_groups.h>
#include <cstdio>

constexpr int kLaunches = 4;
constexpr int kBlocks = 2;

__device__ int arrived;
__device__ unsigned sizes[kLaunches];
__device__ int sums[kLaunches];

__global__ void meet(int number) {
  extern __shared__ int mine[];
  mine[number] = number + 1;
  atomicAdd(&arrived, 1);
  while (atomicAdd(&arrived, 0) < kLaunches * kBlocks) {
  }

  atomicAdd(&sums[number], mine[number]);
  cooperative_groups::this_grid().sync();
  if (blockIdx.x != 0)
    return;
  asm volatile("mov.u32 %0, %%dynamic_smem_size;" : "=r"(sizes[number]));
  if (sums[number] == kBlocks * (number + 1))
    printf("a launch has its own sum\n");
}

int main() {
  int multiprocessors = 0, isConcurrent = 0;
  cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
  cudaDeviceGetAttribute(&isConcurrent, cudaDevAttrConcurrentKernels, 0);
  printf("8 or more multiprocessors: %d, concurrent: %d\n", multiprocessors >= 8, isConcurrent);

  for (int number = 0; number < kLaunches; ++number) {
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    void *arguments[] = {&number};
    cudaLaunchCooperativeKernel(meet, kBlocks, 1, arguments, 256 << number, stream);
  }
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));

  unsigned seen[kLaunches];
  cudaMemcpyFromSymbol(seen, sizes, sizeof seen);
  for (const unsigned size : seen)
    printf("%u bytes\n", size);
}
