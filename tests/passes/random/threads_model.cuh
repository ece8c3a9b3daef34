// CUDA's rules for threads that wait for each other, on the host. Each thread is a coroutine.
//
// A warp function holds its caller until every lane of its mask that has not exited waits at the
// same function with the same mask, wherever in the code. A barrier does so for the whole block. A
// thread that polls memory lets all the others run.
#pragma once

#include <functional>
#include <ucontext.h>
#include <vector>

namespace model {

constexpr unsigned kLanes = 32;
constexpr size_t kStackBytes = 1 << 16;

enum class Operation { None, Sync, Shuffle, Butterfly, Ballot, Any, Match, Sum, Barrier, Count };

/// What the threads of a meeting have brought, by lane.
struct Gathering {
  unsigned lanes = 0;
  unsigned values[kLanes] = {};
  unsigned sum = 0;

  unsigned lanesWith(unsigned value) const {
    unsigned found = 0;
    for (unsigned lane = 0; lane < kLanes; ++lane)
      found |= unsigned{values[lane] == value} << lane;
    return found & lanes;
  }
};

class Block {
public:
  void run(unsigned count, std::function<void(unsigned)> threadBody) {
    body = std::move(threadBody);
    running = this;
    threads.resize(count);
    for (Thread &thread : threads) {
      getcontext(&thread.context);
      thread.context.uc_stack = {thread.stack.data(), 0, kStackBytes};
      thread.context.uc_link = &scheduler;
      makecontext(&thread.context, runThread, 0);
    }
    for (unsigned live = count; live != 0;) {
      for (current = 0; current < count; ++current) {
        Thread &thread = threads[current];
        if (thread.hasExited || (thread.waitsFor != Operation::None && !release()))
          continue;
        swapcontext(&scheduler, &thread.context);
        live -= thread.hasExited;
      }
    }
  }

  void yield() { swapcontext(&threads[current].context, &scheduler); }

  const Gathering &meet(Operation operation, unsigned mask, unsigned value) {
    Thread &thread = threads[current];
    thread.waitsFor = operation;
    thread.mask = mask;
    thread.value = value;
    yield();
    return thread.gathered;
  }

  static inline Block *running = nullptr;

private:
  struct Thread {
    ucontext_t context;
    std::vector<char> stack = std::vector<char>(kStackBytes);
    bool hasExited = false;
    Operation waitsFor = Operation::None;
    unsigned mask = 0;
    unsigned value = 0;
    Gathering gathered;
  };

  static void runThread() {
    Thread &thread = running->threads[running->current];
    running->body(running->current);
    thread.hasExited = true;
  }

  bool isPartner(unsigned rank) const {
    const Thread &own = threads[current];
    const bool isNamed = rank / kLanes == current / kLanes && (own.mask >> rank % kLanes & 1);
    return !threads[rank].hasExited && (own.waitsFor >= Operation::Barrier || isNamed);
  }

  /// Completes the current thread's meeting, if all its partners have come.
  bool release() {
    const Thread &own = threads[current];
    Gathering gathered;
    std::vector<Thread *> partners;
    for (unsigned rank = 0; rank < threads.size(); ++rank) {
      Thread &other = threads[rank];
      if (!isPartner(rank))
        continue;
      if (other.waitsFor != own.waitsFor || other.mask != own.mask)
        return false;
      partners.push_back(&other);
      gathered.lanes |= 1U << rank % kLanes;
      gathered.values[rank % kLanes] = other.value;
      gathered.sum += other.value;
    }
    for (Thread *partner : partners) {
      partner->gathered = gathered;
      partner->waitsFor = Operation::None;
    }
    return true;
  }

  ucontext_t scheduler;
  std::vector<Thread> threads;
  unsigned current = 0;
  std::function<void(unsigned)> body;
};

} // namespace model
