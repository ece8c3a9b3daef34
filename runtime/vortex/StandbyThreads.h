// Threads for work that nobody waits for. One is on watch: it polls between short naps, so that
// adding work needs no system call. When it takes work, or has long found none, the watch is vacant
// until there is work again.
#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>

namespace vx {

/// All is guarded by the owner's mutex. The threads last as long as the process, and so must this.
class StandbyThreads {
public:
  using Lock = std::unique_lock<std::mutex>;

  /// `capacity` is how many threads there may be now, and `work` does one piece of it.
  StandbyThreads(std::mutex &mutex, std::function<unsigned()> capacity,
                 std::function<bool()> hasWork, std::function<void(Lock &)> work)
      : mutex(mutex), capacity(std::move(capacity)), hasWork(std::move(hasWork)),
        work(std::move(work)) {}

  /// Sees to it that a thread comes soon, if there is work.
  void summon();
  /// The same, without waiting for the end of a nap.
  void hurry();

private:
  void serve();
  /// False if no work has come for a long while.
  bool keepWatch(Lock &lock);

  std::mutex &mutex;
  const std::function<unsigned()> capacity;
  const std::function<bool()> hasWork;
  const std::function<void(Lock &)> work;

  std::condition_variable napEnded;
  std::condition_variable sleepEnded;
  unsigned threads = 0;
  unsigned sleepers = 0;
  bool isWatched = false;
  bool isSleeperWanted = false;
  bool wasSummoned = false; ///< During the latest nap.
};

} // namespace vx
