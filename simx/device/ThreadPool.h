// Threads that start when they are first invited to a job, and sleep between invitations. Nobody
// waits for one to come, so a short launch costs no wake-up.
#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace vx::simx {

class ThreadPool {
public:
  /// `findCapacity` is asked once, when a thread is first wanted. `job` takes the thread's number,
  /// from 0, and must not throw.
  ThreadPool(std::function<unsigned()> findCapacity, std::function<void(unsigned)> job)
      : findCapacity(std::move(findCapacity)), job(std::move(job)) {}
  ThreadPool(const ThreadPool &) = delete;
  ThreadPool &operator=(const ThreadPool &) = delete;
  ~ThreadPool();

  /// Has up to `count` threads begin the job. One that is in it now may come back for that.
  void invite(uint64_t count);
  /// Invites one more, if one has nothing to do.
  bool inviteIdleThread();

private:
  unsigned capacity();
  void fillInvitations();
  void serve(unsigned number);

  std::function<unsigned()> findCapacity; ///< Null once it has been asked.
  const std::function<void(unsigned)> job;

  std::mutex mutex;
  std::condition_variable invited;
  std::vector<std::thread> threads;
  unsigned knownCapacity = 0;
  unsigned invitations = 0;
  unsigned busy = 0;
  bool isClosing = false;
};

} // namespace vx::simx
