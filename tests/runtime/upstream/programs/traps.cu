// A trap ends its launch, wherever the other warps are waiting for the one that trapped.
#include <cstdio>

__device__ __noinline__ void trapIf(bool condition) {
  if (condition)
    __trap();
}

__global__ void alone(int *) { trapIf(blockIdx.x == 1 && threadIdx.x == 37); }

__global__ void atBarrier(int *flag) {
  for (int round = 0; *flag == 0; ++round) {
    if (round == 2 && threadIdx.x == 37)
      __trap();
    __syncthreads();
  }
}

__global__ void atNamedBarrier(int *) {
  if (threadIdx.x == 37)
    __trap();
  if (threadIdx.x < 64)
    asm volatile("bar.sync 12, 64;" ::: "memory");
  __syncthreads();
}

__global__ void holdingLock(int *lock) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  if (lock[1] == 0)
    __trap();
  atomicExch(lock, 0);
}

__global__ void unharmed(int *flag) { trapIf(atomicAdd(flag, 1) < 0); }

int main() {
  for (auto *kernel : {alone, atBarrier, atNamedBarrier, holdingLock, unharmed}) {
    int *words;
    cudaMalloc(&words, 2 * sizeof(int));
    cudaMemset(words, 0, 2 * sizeof(int));
    kernel<<<20, 96>>>(words);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
    cudaDeviceReset();
  }
}
