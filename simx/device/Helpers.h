// Threads that join the calling thread in a job. They start when first needed and then sleep
// between jobs. The caller never waits for one that has not joined in, so a short job costs no
// wake-up, and a process that has lost its threads in a fork starts new ones.
#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <sys/types.h>
#include <thread>
#include <vector>

namespace vx::simx {

class Helpers {
public:
  /// Takes the helper's number, from 0. Must not throw.
  using Job = std::function<void(unsigned)>;

  Helpers() = default;
  Helpers(const Helpers &) = delete;
  Helpers &operator=(const Helpers &) = delete;
  ~Helpers();

  /// Invites the first `count` helpers to run `job`, which must last until `finish` returns.
  void invite(const Job &job, unsigned count);
  /// Withdraws the invitation, and waits for those that took it.
  void finish();

private:
  struct Crew {
    std::mutex mutex;
    std::condition_variable invited;
    std::condition_variable done;
    std::vector<std::thread> threads;
    const Job *job = nullptr;
    uint64_t jobNumber = 0;
    unsigned wanted = 0;
    unsigned busy = 0;
    bool closing = false;

    void serve(unsigned number);
  };

  void forgetCrewAfterFork();

  std::unique_ptr<Crew> crew;
  pid_t process = 0;
  bool isInviting = false;
};

} // namespace vx::simx
