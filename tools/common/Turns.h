// A lock for a tool whose devices share their state, and so run one at a time. Turns go in the
// order of asking, since a kernel may spin until one on another device has run.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>

namespace vx::tools {

class Turns {
public:
  void lock() {
    std::unique_lock held(mutex);
    const uint64_t ticket = ticketsGiven++;
    turnEnded.wait(held, [&] { return turnsEnded == ticket; });
  }

  void unlock() {
    const std::lock_guard held(mutex);
    ++turnsEnded;
    turnEnded.notify_all();
  }

private:
  std::mutex mutex;
  std::condition_variable turnEnded;
  uint64_t ticketsGiven = 0;
  uint64_t turnsEnded = 0;
};

} // namespace vx::tools
