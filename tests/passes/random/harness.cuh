// Runs a generated kernel on the device and on the host, and compares what each thread computed.
//
// On the host a thread is a coroutine that gives way at each barrier, so one function serves both.
#pragma once

#include <cmath>
#include <cstdio>
#include <ucontext.h>
#include <vector>

constexpr unsigned kThreads = 72; // Two whole warps and a partial one.

struct Shared {
  unsigned values[kThreads];
};

/// `u` is the same for all threads, so branches on it are uniform.
using Body = unsigned(unsigned t, unsigned u, Shared &shared);

namespace host {

constexpr size_t kStackBytes = 1 << 16;

struct Thread {
  ucontext_t context;
  std::vector<char> stack = std::vector<char>(kStackBytes);
  bool finished = false;
  unsigned result = 0;
};

inline ucontext_t scheduler;
inline Thread threads[kThreads];
inline unsigned current, uniform, votes, lastVotes;
inline Body *body;
inline Shared shared;

inline unsigned barrier(bool vote) {
  votes += vote;
  swapcontext(&threads[current].context, &scheduler);
  return lastVotes;
}

inline void runThread() {
  Thread &thread = threads[current];
  thread.result = body(current, uniform, shared);
  thread.finished = true;
}

inline void runBlock(Body *kernelBody, unsigned u) {
  body = kernelBody;
  uniform = u;
  shared = {};
  for (Thread &thread : threads) {
    thread.finished = false;
    getcontext(&thread.context);
    thread.context.uc_stack = {thread.stack.data(), 0, kStackBytes};
    thread.context.uc_link = &scheduler;
    makecontext(&thread.context, runThread, 0);
  }
  for (bool anyRan = true; anyRan; lastVotes = votes) {
    anyRan = false;
    votes = 0;
    for (current = 0; current < kThreads; ++current) {
      if (threads[current].finished)
        continue;
      anyRan = true;
      swapcontext(&scheduler, &threads[current].context);
    }
  }
}

} // namespace host

__host__ __device__ inline unsigned countAtBarrier(bool vote) {
#ifdef __CUDA_ARCH__
  return __syncthreads_count(vote);
#else
  return host::barrier(vote);
#endif
}

__host__ __device__ inline void barrier() {
#ifdef __CUDA_ARCH__
  __syncthreads();
#else
  host::barrier(false);
#endif
}

/// Right only if the lanes of each warp have met again before it.
__host__ __device__ inline unsigned exchange(Shared &shared, unsigned t, unsigned value,
                                             unsigned distance) {
  shared.values[t] = value;
  barrier();
  const unsigned other = shared.values[(t + distance) % kThreads];
  barrier();
  return other;
}

template <Body *body> __global__ void kernel(unsigned u, unsigned *results) {
  __shared__ Shared shared;
  shared.values[threadIdx.x] = 0;
  __syncthreads();
  results[threadIdx.x] = body(threadIdx.x, u, shared);
}

template <Body *body> bool agrees(unsigned seed) {
  unsigned *deviceResults = nullptr;
  unsigned results[kThreads];
  cudaMalloc(&deviceResults, sizeof results);
  for (unsigned round = 1; round <= 4; ++round) {
    const unsigned u = (seed + round) * 2654435761U >> 7;
    kernel<body><<<1, kThreads>>>(u, deviceResults);
    const cudaError_t error =
        cudaMemcpy(results, deviceResults, sizeof results, cudaMemcpyDeviceToHost);
    if (error != cudaSuccess) {
      std::printf("seed %u: %s\n", seed, cudaGetErrorName(error));
      return false;
    }
    host::runBlock(body, u);
    for (unsigned t = 0; t < kThreads; ++t) {
      if (results[t] == host::threads[t].result)
        continue;
      std::printf("seed %u, u = %u, thread %u: %u on the device, %u on the host\n", seed, u, t,
                  results[t], host::threads[t].result);
      return false;
    }
  }
  cudaFree(deviceResults);
  return true;
}
