// Barriers and warp functions that not every thread reaches, and rightly so.
#include "../Memory.h"

#include <cooperative_groups.h>

namespace cg = cooperative_groups;

constexpr unsigned kFull = 0xffffffff;

__global__ void earlyReturn(int *out, int n) {
  __shared__ int tile[128];
  if (threadIdx.x >= n) {
    out[threadIdx.x] = -1;
    return;
  }
  tile[threadIdx.x] = threadIdx.x;
  __syncthreads();
  int value = tile[n - 1 - threadIdx.x];
  __syncwarp();
  out[threadIdx.x] = value + __shfl_sync(kFull, value, 0);
}

// All threads pass the barrier by in the first round, and some have returned by the second.
__global__ void returnAroundGuard(int *out, int n) {
  for (int round = 0; round < n; ++round) {
    if (round > 0) {
      if (threadIdx.x >= 90)
        return;
      __syncthreads();
    }
    if (round % 2 == 1)
      __syncthreads();
    if (threadIdx.x >= 100 - 20 * round)
      return;
  }
  out[threadIdx.x] = n;
}

__global__ void returnAfterGuard(int *out, int n) {
  for (int round = 0; round < n; ++round) {
    if (round == 1)
      __syncthreads();
    if (threadIdx.x >= 50)
      return;
  }
  out[threadIdx.x] = n;
}

__global__ void returnInStages(int *out) {
  __shared__ int partial[128];
  partial[threadIdx.x] = 1;
  for (int width = blockDim.x / 2; width > 0; width /= 2) {
    __syncthreads();
    if (threadIdx.x >= width)
      return;
    partial[threadIdx.x] += partial[threadIdx.x + width];
  }
  *out = partial[0];
}

__global__ void lastWarpUnrolled(const int *in, int *out) {
  __shared__ int partial[64];
  int t = threadIdx.x;
  partial[t] = in[t];
  __syncthreads();
  if (t < 32) {
    int sum = partial[t];
    for (int width = 32; width > 0; width /= 2) {
      sum += partial[t + width];
      __syncwarp();
      partial[t] = sum;
      __syncwarp();
    }
  }
  if (t == 0)
    *out = partial[0];
}

// Lane 0 hears of lane 3 only through lane 1.
__global__ void relayThroughMasks(int *out) {
  __shared__ int message;
  int lane = threadIdx.x;
  if (lane == 3)
    message = *out + 4;
  if (lane == 1 || lane == 3)
    __syncwarp(0b1010);
  if (lane < 2)
    __syncwarp(0b0011);
  if (lane == 0)
    *out = message;
}

// The upper half waits at its second shuffle while the lower is still at its own.
__global__ void halvesThenAll(int *out) {
  int value = 1;
  if (threadIdx.x < 16) {
    value += __shfl_xor_sync(0x0000ffff, value, 1);
    value += __shfl_xor_sync(0x0000ffff, value, 2);
    value -= __shfl_xor_sync(kFull, value, 16);
  } else {
    value += __shfl_xor_sync(kFull, value, 17);
  }
  out[threadIdx.x] = value;
}

__global__ void raggedShuffle(const int *in, int *out, int n) {
  unsigned mask = __ballot_sync(kFull, threadIdx.x < n);
  int value = 0;
  if (threadIdx.x < n) {
    value = in[threadIdx.x];
    for (int distance = 16; distance > 0; distance /= 2) {
      int other = __shfl_down_sync(mask, value, distance);
      if (threadIdx.x + distance < n)
        value += other;
    }
  }
  out[threadIdx.x] = value;
}

__global__ void tiles(int *out) {
  __shared__ int slots[128];
  auto block = cg::this_thread_block();
  auto small = cg::tiled_partition<8>(block);
  auto large = cg::tiled_partition<64>(block);
  slots[threadIdx.x] = threadIdx.x;
  small.sync();
  int value = slots[threadIdx.x ^ 7];
  small.sync();
  slots[threadIdx.x] = value;
  large.sync();
  value = slots[threadIdx.x ^ 32];
  if (threadIdx.x % 3 == 0)
    value += cg::coalesced_threads().shfl(0, 0);
  out[threadIdx.x] = value;
}

__global__ void producerAndConsumer(int *out) {
  __shared__ int buffer[32];
  int lane = threadIdx.x % 32, sum = 0;
  for (int round = 0; round < 3; ++round) {
    if (threadIdx.x < 32) {
      buffer[lane] = round + lane;
      asm volatile("bar.arrive 1, 64;" ::: "memory");
      asm volatile("bar.sync 2, 64;" ::: "memory");
    } else if (threadIdx.x < 64) {
      asm volatile("bar.sync 1, 64;" ::: "memory");
      sum += buffer[31 - lane];
      asm volatile("bar.arrive 2, 64;" ::: "memory");
    }
  }
  out[threadIdx.x] = sum;
}

__global__ void branchOnBlock(int *out) {
  __shared__ int value;
  if (blockIdx.x == 0) {
    if (threadIdx.x == 0)
      value = 1;
    __syncthreads();
  } else {
    if (threadIdx.x == 40)
      value = 2;
    __syncthreads_count(1);
  }
  out[blockIdx.x * blockDim.x + threadIdx.x] = value;
}

__global__ void asynchronousCopy(const int *in, int *out) {
  __shared__ int tile[64];
  auto to = static_cast<unsigned>(__cvta_generic_to_shared(&tile[threadIdx.x]));
  asm volatile("cp.async.ca.shared.global [%0], [%1], 4, %2;" ::"r"(to), "l"(in + threadIdx.x),
               "r"(threadIdx.x < 50 ? 4 : 0)
               : "memory");
  asm volatile("cp.async.wait_all;" ::: "memory");
  __syncthreads();
  out[threadIdx.x] = tile[63 - threadIdx.x];
}

int main() {
  int *out = zeros(128);
  earlyReturn<<<1, 128>>>(out, 50);
  expect(out, 98);
  returnAroundGuard<<<1, 128>>>(out, 4);
  expect(out, 4);
  returnAfterGuard<<<1, 128>>>(out, 3);
  expect(out, 3);
  returnInStages<<<1, 128>>>(out);
  expect(out, 128);
  lastWarpUnrolled<<<1, 64>>>(counting(64), out);
  expect(out, 2016);
  relayThroughMasks<<<1, 32>>>(out);
  expect(out, 2020);
  halvesThenAll<<<1, 32>>>(out);
  expect(out, 3);
  raggedShuffle<<<1, 32>>>(counting(20), out, 20);
  expect(out, 190);
  tiles<<<1, 128>>>(out);
  expect(out, 39);
  producerAndConsumer<<<1, 96>>>(out);
  expect(out + 32, 96);
  branchOnBlock<<<2, 64>>>(out);
  expect(out + 64, 2);
  asynchronousCopy<<<1, 64>>>(counting(50), out);
  expect(out + 14, 49);
}
