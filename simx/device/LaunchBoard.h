// The launches that have been submitted, from which the workers take theirs. Thread-safe.
#pragma once

#include "simx/device/BlockScheduler.h"

#include <bitset>
#include <chrono>
#include <condition_variable>
#include <list>

namespace vx::simx {

class LaunchBoard {
public:
  struct Entry {
    Entry(Grid grid, const isa::Launch &launch) : dispatcher(std::move(grid), launch) {}

    Dispatcher dispatcher;
    /// The workers that have joined it. None does so twice.
    std::bitset<Options::kMaxThreads> visitors;
    uint64_t warpInstructions = 0;
    uint64_t translatedInstructions = 0;
  };
  using Entries = std::list<Entry>;

  void post(Entries entries);

  bool hasLaunchFor(unsigned worker);
  /// Enough of them to keep all workers busy, if there are more.
  uint64_t unclaimedBlocks();
  /// The oldest launch that has blocks for the worker, or null.
  Dispatcher *join(unsigned worker);
  /// The launch ends when the last worker leaves it.
  void leave(Dispatcher &launch, const Tally &share);

  /// Waits so long for one, if none has ended.
  Entries takeEnded(std::chrono::microseconds patience);

  /// Of the shares that workers have left.
  Counters counters(unsigned core) const;
  uint64_t warpInstructions() const;
  uint64_t translatedInstructions() const;

private:
  Entry *findFor(unsigned worker);

  mutable std::mutex mutex;
  std::condition_variable hasEnded;
  Entries running;
  Entries ended;
  Tally total;
};

} // namespace vx::simx
