// Threads that hand data over with fences, atomics and flags, and need no barrier for it.
#include "../Memory.h"

#include <cooperative_groups.h>

namespace cg = cooperative_groups;

__device__ unsigned arrivals;

// The reader has no fence, and resets the counter with a plain store.
__global__ void lastBlockSums(const int *in, volatile int *partial, int *out) {
  __shared__ int sum;
  __shared__ bool isLast;
  if (threadIdx.x == 0)
    sum = 0;
  __syncthreads();
  atomicAdd(&sum, in[blockIdx.x * blockDim.x + threadIdx.x]);
  __syncthreads();
  if (threadIdx.x == 0) {
    partial[blockIdx.x] = sum;
    __threadfence();
    isLast = atomicInc(&arrivals, gridDim.x) == gridDim.x - 1;
  }
  __syncthreads();
  if (isLast && threadIdx.x < gridDim.x)
    atomicAdd(out, partial[threadIdx.x]);
  if (isLast && threadIdx.x == 0)
    arrivals = 0;
}

// Either every thread fences before the barrier, or one does after it.
template <bool kAllFence> __global__ void spinBarrier(int *stage, int *count, int *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  stage[i] = i;
  if (kAllFence)
    __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) {
    if (!kAllFence)
      __threadfence();
    atomicAdd(count, 1);
    while (*static_cast<volatile int *>(count) < gridDim.x) {
    }
  }
  __syncthreads();
  out[i] = stage[(i + blockDim.x + 1) % (gridDim.x * blockDim.x)];
}

__global__ void gridSync(int *x) {
  cg::grid_group grid = cg::this_grid();
  for (int round = 0; round < 3; ++round) {
    int next = x[(grid.thread_rank() + 33) % grid.size()];
    grid.sync();
    x[grid.thread_rank()] = next;
    grid.sync();
  }
}

__global__ void chainedScan(int *totals, volatile int *ready) {
  if (blockIdx.x > 0)
    while (!ready[blockIdx.x - 1]) {
    }
  __threadfence();
  totals[blockIdx.x] = blockIdx.x + (blockIdx.x > 0 ? totals[blockIdx.x - 1] : 0);
  __threadfence();
  ready[blockIdx.x] = 1;
}

__global__ void everyThreadLocks(int *locks, int *bins) {
  int bin = threadIdx.x % 3;
  while (atomicCAS(&locks[bin], 0, 1) != 0) {
  }
  __threadfence();
  bins[bin] += 1;
  __threadfence();
  atomicExch(&locks[bin], 0);
}

__global__ void blockHoldsLock(int *lock, int *sums) {
  if (threadIdx.x == 0) {
    while (atomicExch(lock, 1) != 0) {
    }
    __threadfence();
  }
  __syncthreads();
  sums[threadIdx.x] += blockIdx.x;
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    atomicExch(lock, 0);
  }
}

__global__ void ticketLock(unsigned *next, volatile unsigned *serving, int *total) {
  unsigned ticket = atomicAdd(next, 1);
  while (*serving != ticket) {
  }
  __threadfence();
  *total += 1;
  __threadfence();
  *serving = ticket + 1;
}

__global__ void withinBlock(int *data, int *flags, int *out) {
  __shared__ int message;
  __shared__ volatile int isSent;
  if (threadIdx.x == 0)
    isSent = 0;
  __syncthreads();
  if (threadIdx.x == 32) {
    data[blockIdx.x] = message = 7;
    __threadfence_block();
    isSent = 1;
    atomicExch(&flags[blockIdx.x], 1);
  } else if (threadIdx.x == 0) {
    while (!isSent) {
    }
    atomicAdd(out, message);
  } else if (threadIdx.x == 64) {
    while (atomicOr(&flags[blockIdx.x], 0) == 0) {
    }
    atomicAdd(out, data[blockIdx.x]);
  }
}

__global__ void releaseAndAcquire(int *data, int *flag, int *out) {
  if (blockIdx.x == 1) {
    *data = 5;
    asm volatile("st.release.gpu.global.b32 [%0], 1;" ::"l"(flag) : "memory");
    return;
  }
  for (int seen = 0; seen == 0;)
    asm volatile("ld.acquire.gpu.global.b32 %0, [%1];" : "=r"(seen) : "l"(flag) : "memory");
  *out = *data;
}

// The loop starts from a plain read.
__global__ void maximum(const float *in, int *largest) {
  float value = in[blockIdx.x * blockDim.x + threadIdx.x];
  int seen = *largest, assumed;
  do {
    assumed = seen;
    seen = atomicCAS(largest, assumed, __float_as_int(fmaxf(value, __int_as_float(assumed))));
  } while (seen != assumed);
}

__global__ void giveUp(volatile int *flag, int *out) {
  int tries = 0;
  while (*flag == 0 && tries < 50000)
    ++tries;
  *out = tries;
}

int main() {
  int *out = zeros(1);
  for (int round = 0; round < 2; ++round)
    lastBlockSums<<<8, 64>>>(counting(512), uninitialised(8), out);
  expect(out, 511 * 512);

  spinBarrier<true><<<4, 64>>>(uninitialised(256), zeros(1), out = zeros(256));
  expect(out, 65);
  spinBarrier<false><<<4, 64>>>(uninitialised(256), zeros(1), out = zeros(256));
  expect(out, 65);

  out = counting(256);
  void *arguments[] = {&out};
  cudaLaunchCooperativeKernel(reinterpret_cast<void *>(gridSync), 4, 64, arguments);
  expect(out, 99);

  chainedScan<<<100, 1>>>(out = uninitialised(100), zeros(100));
  expect(out + 99, 4950);
  everyThreadLocks<<<3, 48>>>(zeros(3), out = zeros(3));
  expect(out, 48);
  blockHoldsLock<<<6, 64>>>(zeros(1), out = zeros(64));
  expect(out + 63, 15);
  ticketLock<<<3, 33>>>(zeros<unsigned>(1), zeros<unsigned>(1), out = zeros(1));
  expect(out, 99);
  withinBlock<<<3, 96>>>(uninitialised(3), zeros(3), out = zeros(1));
  expect(out, 42);
  releaseAndAcquire<<<2, 1>>>(uninitialised(1), zeros(1), out);
  expect(out, 5);
  maximum<<<4, 64>>>(counting<float>(256), out = zeros(1));
  expect(reinterpret_cast<float *>(out), 255);
  giveUp<<<1, 1>>>(zeros(1), out);
  expect(out, 50000);
}
