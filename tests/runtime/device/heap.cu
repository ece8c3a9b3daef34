// malloc and free under contention, to exhaustion and back.
// The program checks itself.
#include "Digest.h"

constexpr size_t kHeapBytes = 1 << 20;

/// Every thread keeps a few blocks alive, and would notice another thread writing to one.
__global__ void churn(unsigned *faults) {
  constexpr int kKept = 3;
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned *blocks[kKept] = {};
  unsigned words[kKept] = {};
  for (int round = 0; round < 24; ++round) {
    const int slot = scramble(thread + 1000 * round) % kKept;
    for (unsigned i = 0; i < words[slot]; ++i)
      if (blocks[slot][i] != thread * kKept + slot)
        atomicAdd(faults, 1);
    free(blocks[slot]);
    words[slot] = 1 + scramble(thread * 100 + round) % (thread % 16 == 0 ? 600 : 20);
    blocks[slot] = (unsigned *)malloc(words[slot] * sizeof(unsigned));
    assert(blocks[slot] && size_t(blocks[slot]) % 16 == 0);
    for (unsigned i = 0; i < words[slot]; ++i)
      blocks[slot][i] = thread * kKept + slot;
  }
  for (unsigned *block : blocks)
    free(block);
}

/// Each thread chains blocks until there are no more.
__global__ void exhaust(void **chains, unsigned *bytes, size_t blockBytes) {
  while (void **block = (void **)malloc(blockBytes)) {
    *block = chains[threadIdx.x];
    chains[threadIdx.x] = block;
    atomicAdd(bytes, blockBytes);
  }
}

__global__ void release(void **chains) {
  while (void **block = (void **)chains[threadIdx.x]) {
    chains[threadIdx.x] = *block;
    free(block);
  }
}

__device__ __noinline__ bool fits(size_t bytes, size_t alignment) {
  void *volatile block = __nv_aligned_device_malloc(bytes, alignment);
  const bool isGood = block && size_t(block) % alignment == 0;
  free(block);
  return isGood;
}

struct alignas(256) Padded {
  int value = 7;
};

__global__ void newExpressions(size_t tooMany) {
  Padded *volatile one = new Padded;
  Padded *several = new Padded[3];
  printf("over-aligned new: %d %d\n", int(size_t(one) % 256), several[2].value);
  delete one;
  delete[] several;
  int *none = new int[tooMany]();
  printf("new gives null when the heap is full: %d\n", none == nullptr);
  delete[] none;
}

__global__ void extremes() {
  printf("most of the heap in one block: %d\n", fits(kHeapBytes * 9 / 10, 16));
  printf("aligned to 4096: %d\n", fits(100, 4096));
  printf("more than the heap: %d, the largest size: %d\n", fits(kHeapBytes, 16),
         fits(~size_t{0}, 16));
}

__global__ void freeTwice() {
  void *volatile block = malloc(8);
  free(block);
  free(block);
}

int main() {
  check(cudaDeviceSetLimit(cudaLimitMallocHeapSize, kHeapBytes));
  DeviceArray<unsigned> faults(1), bytes(1);
  churn<<<8, 96>>>(faults.data());
  printf("overwritten words: %u\n", faults.fetch()[0]);

  DeviceArray<void *> chains(64);
  exhaust<<<1, 64>>>(chains.data(), bytes.data(), 2000);
  printf("over 90%% of the heap handed out: %d\n", bytes.fetch()[0] > kHeapBytes * 9 / 10);
  release<<<1, 64>>>(chains.data());
  newExpressions<<<1, 1>>>(kHeapBytes);
  extremes<<<1, 1>>>();
  check(cudaDeviceSynchronize());

  freeTwice<<<1, 1>>>();
  printf("freeing twice stops the kernel: %d\n", cudaDeviceSynchronize() != cudaSuccess);
}
