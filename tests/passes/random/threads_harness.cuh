// What the kernels of generate_threads.py are made of, for the device and for the host's model, and
// the comparison of the two. Each piece has a result that does not depend on the order of threads.
#pragma once

#include "threads_model.cuh"

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <sys/time.h>
#include <unistd.h>

#define BOTH __host__ __device__
#define PIECE static BOTH __forceinline__

#ifdef __CUDA_ARCH__
#define EITHER(device, host) (device)
#else
#define EITHER(device, host) (host)
#endif
#define MEET(operation, mask, value)                                                               \
  model::Block::running->meet(model::Operation::operation, mask, value)

constexpr unsigned kMaxThreads = 96;
/// Each run of a piece that passes messages has a slot of its own.
constexpr unsigned kSlots = 144;
constexpr unsigned kLocks = 16;
constexpr unsigned kReady = 1U << 31;

struct Memory {
  unsigned messages[kSlots][kMaxThreads];
  unsigned locks[kLocks], tickets[kLocks], totals[kLocks];
  unsigned results[kMaxThreads];
};

struct Thread {
  unsigned x, y, rank, lane;
  unsigned uniform; ///< The same for all threads.
  unsigned zero;    ///< Which the compiler does not know.
  Memory *memory;

  /// That of a lane of this warp.
  BOTH volatile unsigned &message(unsigned slot, unsigned from) const {
    return memory->messages[slot][rank - lane + from];
  }
};

using Body = unsigned(const Thread &t, unsigned members);

PIECE unsigned mix(unsigned a, unsigned b) { return (a ^ a >> 13) * 2654435761U + b; }
PIECE unsigned lowest(unsigned lanes) { return EITHER(__ffs(lanes) - 1, __builtin_ctz(lanes)); }
PIECE unsigned highest(unsigned lanes) { return 31 - EITHER(__clz(lanes), __builtin_clz(lanes)); }
PIECE unsigned below(unsigned lanes, unsigned lane) { return lanes & ((1U << lane) - 1); }
PIECE unsigned above(unsigned lanes, unsigned lane) { return lanes & ~1U << lane; }
PIECE unsigned next(unsigned lanes, unsigned lane) {
  return lowest(above(lanes, lane) ? above(lanes, lane) : lanes);
}
PIECE unsigned tileOf(unsigned lane, unsigned size) { return ((1U << size) - 1) << (lane & -size); }

// The primitives.

PIECE void giveWay() { EITHER((void)0, model::Block::running->yield()); }
PIECE void fence() { EITHER(__threadfence(), giveWay()); }
PIECE unsigned poll(volatile unsigned &word) { return giveWay(), word + 0; }
PIECE unsigned swapIf(unsigned &word, unsigned expected, unsigned value) {
  giveWay();
  return EITHER(atomicCAS(&word, expected, value),
                __sync_val_compare_and_swap(&word, expected, value));
}
PIECE unsigned add(unsigned &word, unsigned value) {
  giveWay();
  return EITHER(atomicAdd(&word, value), __sync_fetch_and_add(&word, value));
}
PIECE unsigned swap(unsigned &word, unsigned value) {
  giveWay();
  return EITHER(atomicExch(&word, value), __sync_lock_test_and_set(&word, value));
}

PIECE void syncLanes(unsigned mask) { EITHER(__syncwarp(mask), MEET(Sync, mask, 0)); }
PIECE void syncAligned() { EITHER(__syncthreads(), MEET(Barrier, 0, 0)); }
PIECE void syncAnywhere() { EITHER(__barrier_sync(0), MEET(Barrier, 0, 0)); }
PIECE unsigned countAtBarrier(bool vote) {
  return EITHER(__syncthreads_count(vote), MEET(Count, 0, vote).sum);
}
PIECE unsigned shuffle(unsigned mask, unsigned value, unsigned from) {
  return EITHER(__shfl_sync(mask, value, from), MEET(Shuffle, mask, value).values[from]);
}
PIECE unsigned shuffleFloat(unsigned mask, unsigned value, unsigned from) {
  return EITHER(__float_as_uint(__shfl_sync(mask, __uint_as_float(value), from)),
                shuffle(mask, value, from));
}
PIECE unsigned broadcast(const Thread &t, unsigned mask, unsigned value, unsigned width) {
  return EITHER(__shfl_sync(mask, value, 0, width), shuffle(mask, value, t.lane & -width));
}
PIECE unsigned butterfly(const Thread &t, unsigned mask, unsigned value, unsigned flip) {
  return EITHER(__shfl_xor_sync(mask, value, flip),
                MEET(Butterfly, mask, value).values[t.lane ^ flip]);
}
PIECE unsigned ballot(unsigned mask, bool vote) {
  return EITHER(__ballot_sync(mask, vote), MEET(Ballot, mask, vote).lanesWith(1));
}
PIECE bool anyOf(unsigned mask, bool vote) {
  return EITHER(__any_sync(mask, vote) != 0, MEET(Any, mask, vote).sum != 0);
}
PIECE unsigned matching(unsigned mask, unsigned value) {
  return EITHER(__match_any_sync(mask, value), MEET(Match, mask, value).lanesWith(value));
}
PIECE unsigned sumOf(unsigned mask, unsigned value) {
  return EITHER(__reduce_add_sync(mask, value), MEET(Sum, mask, value).sum);
}
/// A thread may always find itself alone.
PIECE unsigned activeLanes(const Thread &t) { return EITHER(__activemask(), 1U << t.lane); }

// Locks, of which a kernel uses each in one way.

PIECE void lockBySwap(const Thread &t, unsigned lock) {
  while (swapIf(t.memory->locks[lock], 0, 1) != 0) {
  }
}
PIECE void lockAfterLooking(const Thread &t, unsigned lock) {
  while (poll(t.memory->locks[lock]) != 0 || swap(t.memory->locks[lock], 1) != 0) {
  }
}
PIECE void lockWithLimit(const Thread &t, unsigned lock) {
  for (unsigned tries = 0; tries < 100000 && swap(t.memory->locks[lock], 1) != 0; ++tries) {
  }
}
/// What it expects changes as it does in a lock-free retry.
PIECE void lockByBit(const Thread &t, unsigned lock) {
  unsigned seen = 0;
  unsigned open = 0;
  do {
    open = seen & ~1U;
    seen = swapIf(t.memory->locks[lock], open, open | 1);
  } while (seen != open);
}
PIECE void lockByTicket(const Thread &t, unsigned lock) {
  const unsigned ticket = add(t.memory->tickets[lock], 1);
  while (poll(t.memory->locks[lock]) != ticket) {
  }
}
/// One member tries, and tells the others.
PIECE void lockTogether(const Thread &t, unsigned lock, unsigned mask, unsigned members) {
  for (bool isOurs = false; !isOurs;) {
    if (t.lane == lowest(members))
      isOurs = swapIf(t.memory->locks[lock], 0, 1) == 0;
    isOurs = shuffle(mask, isOurs, lowest(members));
  }
}
PIECE void unlock(const Thread &t, unsigned lock) { swap(t.memory->locks[lock], 0); }
PIECE void unlockByCounting(const Thread &t, unsigned lock) { add(t.memory->locks[lock], 1); }

PIECE void addUnderLock(const Thread &t, unsigned lock, unsigned value) {
  volatile unsigned &total = t.memory->totals[lock];
  fence();
  const unsigned before = total;
  fence();
  total = before + value;
  fence();
}

PIECE void addByRetrying(const Thread &t, unsigned lock, unsigned value) {
  unsigned &total = t.memory->totals[lock];
  for (unsigned seen = 0, expected = 1; seen != expected;) {
    expected = seen;
    seen = swapIf(total, expected, expected + value);
  }
}

// Messages, each of which is written once.

PIECE void post(const Thread &t, unsigned slot, unsigned value) {
  t.message(slot, t.lane) = value | kReady;
}
PIECE unsigned await(const Thread &t, unsigned slot, unsigned from) {
  unsigned message = 0;
  while ((message = poll(t.message(slot, from))) == 0) {
  }
  return message;
}
/// The loop's exit depends on the message only by way of a variable in memory.
PIECE unsigned awaitThroughArray(const Thread &t, unsigned slot, unsigned from) {
  unsigned seen[4] = {};
  while (seen[from % 4] == 0)
    seen[(from + t.zero) % 4] = poll(t.message(slot, from));
  return seen[from % 4];
}
PIECE unsigned awaitPlainly(const Thread &t, unsigned slot, unsigned from) {
  const auto &message = const_cast<const unsigned &>(t.message(slot, from));
  while (message == 0)
    fence();
  return message;
}
/// Polls the lanes round and round, and adds up their messages.
PIECE unsigned awaitAll(const Thread &t, unsigned slot, unsigned lanes) {
  unsigned sum = 0;
  for (unsigned from = 0; lanes != 0;) {
    from = next(lanes, from);
    if (const unsigned message = poll(t.message(slot, from))) {
      sum += message;
      lanes &= ~(1U << from);
    }
  }
  return sum;
}
/// The members of `mask` leave together, once each has its message.
PIECE unsigned awaitByVote(const Thread &t, unsigned slot, unsigned from, unsigned mask) {
  unsigned message = 0;
  do
    message = poll(t.message(slot, from));
  while (anyOf(mask, message == 0));
  return message;
}
/// A chained scan over the members. Some post their own term first, and some only their prefix.
PIECE unsigned lookBack(const Thread &t, unsigned slot, unsigned members, unsigned value) {
  constexpr unsigned kTerm = 1U << 30;
  if (value & 4)
    t.message(slot, t.lane) = kTerm | value % 1024;
  unsigned sum = value % 1024;
  for (unsigned rest = below(members, t.lane); rest != 0;) {
    const unsigned message = poll(t.message(slot, highest(rest)));
    sum += message % kTerm;
    if (message & kReady)
      break;
    if (message & kTerm)
      rest &= ~(1U << highest(rest));
  }
  post(t, slot, sum);
  return sum;
}

/// The base of the generated classes.
struct Step {
  BOTH virtual unsigned run(const Thread &t, unsigned v, unsigned mask, unsigned members,
                            unsigned turn) const = 0;
};

PIECE unsigned lanesInWarpOf(unsigned rank, unsigned threads) {
  return rank / 32 < threads / 32 ? ~0U : below(~0U, threads % 32);
}

template <Body *body> __global__ void kernel(unsigned uniform, unsigned zero, Memory *memory) {
  const unsigned rank = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  unsigned lane = 0;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  const Thread t{threadIdx.x, threadIdx.y, rank, lane, uniform, zero, memory};
  const unsigned result = body(t, lanesInWarpOf(rank, blockDim.x * blockDim.y * blockDim.z));
  // A thread that leaves early makes no store, which the compiler can make use of.
  if (result != 0)
    memory->results[rank] = result;
}

inline char hangReport[64];

/// Ends the program if the launch takes more of the processor than $HANG_SECONDS.
inline void watchForHang(unsigned seed) {
  std::snprintf(hangReport, sizeof hangReport, "seed %u hangs\n", seed);
  std::signal(SIGPROF,
              [](int) { _exit(write(STDOUT_FILENO, hangReport, strlen(hangReport)) > 0); });
  const char *seconds = std::getenv("HANG_SECONDS");
  const itimerval limit{{}, {seconds ? std::atoi(seconds) : 60, 0}};
  setitimer(ITIMER_PROF, &limit, nullptr);
}

inline bool agreesOnce(unsigned seed, dim3 shape, unsigned uniform, Body *body,
                       void (*onDevice)(unsigned, unsigned, Memory *)) {
  const auto expected = std::make_unique<Memory>();
  const unsigned threads = shape.x * shape.y * shape.z;
  watchForHang(seed);
  model::Block().run(threads, [&](unsigned rank) {
    const Thread t{rank % shape.x, rank / shape.x % shape.y, rank, rank % 32, uniform, 0,
                   &*expected};
    expected->results[rank] = body(t, lanesInWarpOf(rank, threads));
  });

  const auto found = std::make_unique<Memory>();
  Memory *memory = nullptr;
  cudaMalloc(&memory, sizeof *memory);
  cudaMemset(memory, 0, sizeof *memory);
  onDevice<<<1, shape>>>(uniform, 0, memory);
  const cudaError_t error = cudaMemcpy(&*found, memory, sizeof *memory, cudaMemcpyDeviceToHost);
  cudaFree(memory);
  if (error == cudaSuccess && std::memcmp(&*found, &*expected, sizeof *memory) == 0)
    return true;
  std::printf("seed %u, block %u x %u x %u: %s\n", seed, shape.x, shape.y, shape.z,
              error == cudaSuccess ? "differs from the model" : cudaGetErrorName(error));
  std::fflush(stdout);
  return false;
}

template <Body *body> bool agrees(unsigned seed, std::initializer_list<dim3> shapes) {
  cudaDeviceSetLimit(cudaLimitStackSize, 4096);
  unsigned uniform = seed;
  for (const dim3 shape : shapes)
    if (!agreesOnce(seed, shape, uniform = mix(uniform, 77), body, kernel<body>))
      return false;
  return true;
}
