// Kernels of many sizes come and go in lockstep beside one that never ends by itself, while the
// host allocates and frees. Then a cooperative launch fills the device.

// RUN: vxcc -o %t %s
// RUN: env VORTEX_DRIVER=rtlsim VORTEX_RTLSIM_LOCKSTEP=1 %t 2>&1 | FileCheck %s

// CHECK-DAG: 0 wrong sums
// CHECK-DAG: all blocks met: cudaSuccess
// CHECK-DAG: warp instructions agree with simx

#include <cooperative_groups.h>
#include <cstdio>

constexpr int kStreams = 6;
constexpr int kRounds = 3;

__global__ void await(volatile int *flag) {
  while (*flag == 0) {
  }
}

// Each block adds 0 + 1 + ... for its threads, by way of the stack and shared memory.
__global__ void sumRanks(int *sum) {
  extern __shared__ int ranks[];
  volatile int onStack[4];
  const int rank = threadIdx.y * blockDim.x + threadIdx.x;
  onStack[rank % 4] = rank;
  ranks[rank] = onStack[rank % 4];
  __syncthreads();
  atomicAdd(sum, ranks[blockDim.x * blockDim.y - 1 - rank]);
}

__global__ void meet(int *count, int *seen) {
  if (threadIdx.x == 0)
    atomicAdd(count, 1);
  cooperative_groups::this_grid().sync();
  if (threadIdx.x == 0 && *count == gridDim.x)
    atomicAdd(seen, 1);
}

int main() {
  int *flag;
  cudaMallocHost(&flag, sizeof *flag);
  *flag = 0;
  cudaStream_t waiter, streams[kStreams];
  cudaStreamCreateWithFlags(&waiter, cudaStreamNonBlocking);
  for (cudaStream_t &stream : streams)
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  await<<<1, 1, 0, waiter>>>(flag);

  int wrong = 0;
  for (int round = 0; round < kRounds; ++round) {
    int *sums[kStreams], expected[kStreams];
    for (int i = 0; i < kStreams; ++i) {
      const dim3 block(7 + 5 * i, 1 + round);
      const int threads = block.x * block.y, blocks = 3 + 2 * i;
      cudaMallocAsync(&sums[i], (1 + round) << 20, streams[i]);
      cudaMemsetAsync(sums[i], 0, sizeof(int), streams[i]);
      sumRanks<<<blocks, block, (1 + 7 * i) << 10, streams[i]>>>(sums[i]);
      expected[i] = blocks * threads * (threads - 1) / 2;
    }
    for (int i = 0; i < kStreams; ++i) {
      int sum = -1;
      cudaMemcpyAsync(&sum, sums[i], sizeof sum, cudaMemcpyDeviceToHost, streams[i]);
      cudaFreeAsync(sums[i], streams[i]);
      cudaStreamSynchronize(streams[i]);
      wrong += sum != expected[i];
    }
  }
  printf("%d wrong sums\n", wrong);

  int cores = 0, perCore = 0, *counts;
  cudaDeviceGetAttribute(&cores, cudaDevAttrMultiProcessorCount, 0);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&perCore, meet, 128, 40 << 10);
  cudaMallocHost(&counts, 2 * sizeof *counts);
  counts[0] = counts[1] = 0;
  int *seen = counts + 1;
  void *arguments[] = {&counts, &seen};
  cudaLaunchCooperativeKernel((void *)meet, cores * perCore, 128, arguments, 40 << 10, streams[0]);
  *(volatile int *)flag = 1;
  const cudaError_t status = cudaDeviceSynchronize();
  if (*seen == cores * perCore)
    printf("all blocks met: %s\n", cudaGetErrorName(status));
}
