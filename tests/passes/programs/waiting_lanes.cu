// Ways in which programs make lanes of one warp wait for each other.
#include "buffers.cuh"

constexpr unsigned kAll = 0xffffffff;

struct TicketLock {
  unsigned next, serving;

  __device__ __noinline__ void lock() {
    const unsigned ticket = atomicAdd(&next, 1);
    while (*static_cast<volatile unsigned *>(&serving) != ticket) {
    }
    __threadfence();
  }

  __device__ __noinline__ void unlock() {
    __threadfence();
    atomicAdd(&serving, 1);
  }
};

__global__ void tickets(TicketLock *lock, volatile int *total) {
  for (int i = 0; i < 2; ++i) {
    lock->lock();
    *total = *total + threadIdx.x + i;
    lock->unlock();
  }
}

// The form written for GPUs before Volta. An optimiser may move its critical section out of the
// loop.
__global__ void flagLoop(int *locks, volatile int *bins) {
  const int bin = threadIdx.x % 3;
  for (bool done = false; !done;) {
    if (atomicExch(&locks[bin], 1) == 0) {
      __threadfence();
      bins[bin] = bins[bin] + threadIdx.x;
      __threadfence();
      done = true;
      atomicExch(&locks[bin], 0);
    }
  }
}

// A lock between reductions: the warp functions and barriers still need all their lanes.
__global__ void reduceAroundLock(int *lock, volatile int *total, int *out) {
  __shared__ int partial[4];
  int sum = threadIdx.x;
  for (int step = 16; step > 0; step /= 2)
    sum += __shfl_xor_sync(kAll, sum, step);
  if (threadIdx.x % 8 == 0) {
    while (atomicCAS(lock, 0, 1) != 0) {
    }
    __threadfence();
    *total = *total + sum;
    __threadfence();
    atomicExch(lock, 0);
    partial[threadIdx.x / 32] = sum;
  }
  const int odd = __syncthreads_count(threadIdx.x & 1);
  out[threadIdx.x] =
      *total + odd + partial[3 - threadIdx.x / 32] + __popc(__ballot_sync(kAll, sum & 1024));
}

// Each half of the warp meets by itself, and then all meet, on both sides of a branch.
__global__ void halvesThenAll(int *out) {
  const int lane = threadIdx.x;
  int value = lane * lane;
  if (lane < 16) {
    value += __shfl_xor_sync(0x0000ffff, value, 1);
    value += __shfl_xor_sync(0x0000ffff, value, 2);
    value -= __shfl_xor_sync(kAll, value, 16);
  } else {
    value *= __shfl_xor_sync(0xffff0000, value, 4);
    value += __shfl_xor_sync(kAll, value, 17);
  }
  out[lane] = value;
}

// Lanes that have returned are not waited for.
__global__ void someReturn(int *out) {
  const int lane = threadIdx.x;
  if (lane % 5 == 0)
    return;
  if (lane & 1)
    out[lane] = __ballot_sync(kAll, lane > 7) >> 3;
  else
    out[lane] = ~__ballot_sync(kAll, lane < 20);
}

// Each thread waits for the one before it, across warps and blocks.
__global__ void chain(volatile int *values) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  int previous = 1;
  if (i > 0)
    while ((previous = values[i - 1]) == 0) {
    }
  values[i] = previous % 1000 + i + 1;
}

int main() {
  int *out = zeros<int>(128);
  tickets<<<2, 48>>>(zeros<TicketLock>(1), out);
  show("tickets", out, 1);
  flagLoop<<<2, 40>>>(zeros<int>(3), out = zeros<int>(3));
  show("flag loop", out, 3);
  reduceAroundLock<<<1, 128>>>(zeros<int>(1), zeros<int>(1), out = zeros<int>(128));
  show("reduce around a lock", out, 128);
  halvesThenAll<<<1, 32>>>(out);
  show("halves, then all", out, 32);
  someReturn<<<1, 32>>>(out = zeros<int>(32));
  show("some return", out, 32);
  chain<<<3, 40>>>(out = zeros<int>(120));
  show("chain", out, 120);
}
