// Barriers that warps have left, and all 16 of them. More blocks run than fit at once.
#include <cstdio>

constexpr int kBlocks = 10;
constexpr int kThreads = 136;

/// Each warp stays for one round more than the one before it, and half of the last leaves at once.
__global__ void leaveInTurn(int *sums) {
  if (threadIdx.x >= 132)
    return;
  int sum = 0;
  for (unsigned round = 0; round <= threadIdx.x / 32; ++round)
    sum += __syncthreads_count(1);
  if (threadIdx.x == 128)
    sums[blockIdx.x] = sum;
}

__device__ __noinline__ void meetAll() { asm volatile("bar.sync 9;" ::: "memory"); }

/// This one has barriers only for the whole block, but shares one with the next.
__global__ void firstWarpLeaves(int *sums) {
  __shared__ int word;
  if (threadIdx.x < 32)
    return;
  if (threadIdx.x == 135)
    word = 5;
  meetAll();
  if (threadIdx.x == 32)
    sums[blockIdx.x] = word;
}

/// Warp 0 hands a word to warp 1 through each barrier, while two warps leave and one waits.
__global__ void passWords(int *sums) {
  __shared__ int words[16];
  const unsigned warp = threadIdx.x / 32;
  if (warp > 2)
    return;
  int sum = 0;
  for (int barrier = 0; barrier < 16 && warp < 2; ++barrier) {
    if (barrier == 9)
      continue;
    if (warp == 0) {
      words[barrier] = barrier;
      asm volatile("bar.arrive %0, 64;" ::"r"(barrier) : "memory");
    } else {
      asm volatile("bar.sync %0, 64;" ::"r"(barrier) : "memory");
      sum += words[barrier];
    }
  }
  meetAll();
  if (threadIdx.x == 32)
    sums[blockIdx.x] = sum;
}

/// Upstream's simulator favours the lowest warps, which here wait for the highest.
__global__ void waitForLast(int *sums) {
  __shared__ volatile int flag;
  flag = 0;
  __syncthreads();
  if (threadIdx.x == blockDim.x - 1)
    for (int count = 1; count <= 20; ++count)
      flag = count;
  while (flag != 20) {
  }
  sums[blockIdx.x] = flag;
}

void run(const char *name, void (*kernel)(int *), int blocks, int threads) {
  int *sums;
  cudaMallocManaged(&sums, blocks * sizeof(int));
  kernel<<<blocks, threads>>>(sums);
  printf("%s: %s", name, cudaGetErrorName(cudaDeviceSynchronize()));
  for (int block = 0; block < blocks; ++block)
    printf(" %d", sums[block]);
  puts("");
  cudaFree(sums);
}

int main() {
  run("leave in turn", leaveInTurn, kBlocks, kThreads);
  run("first warp leaves", firstWarpLeaves, kBlocks, kThreads);
  run("pass words", passWords, kBlocks, kThreads);
  run("wait for last", waitForLast, 1, 1024);
}
