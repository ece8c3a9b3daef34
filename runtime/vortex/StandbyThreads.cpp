#include "runtime/vortex/StandbyThreads.h"

#include <csignal>
#include <pthread.h>
#include <system_error>
#include <thread>
#include <utility>

namespace vx {
namespace {

constexpr std::chrono::microseconds kNap{200};
constexpr unsigned kNapsBeforeSleep = 10;

/// Leaves the signals that are sent to the process, such as Ctrl-C, to the program's own threads.
/// A thread that is started meanwhile inherits that.
class ProcessSignalsBlocked {
public:
  ProcessSignalsBlocked() {
    sigset_t signals;
    sigfillset(&signals);
    for (const int own : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGPIPE, SIGPROF})
      sigdelset(&signals, own);
    pthread_sigmask(SIG_BLOCK, &signals, &previous);
  }
  ProcessSignalsBlocked(const ProcessSignalsBlocked &) = delete;
  ProcessSignalsBlocked &operator=(const ProcessSignalsBlocked &) = delete;
  ~ProcessSignalsBlocked() { pthread_sigmask(SIG_SETMASK, &previous, nullptr); }

private:
  sigset_t previous{};
};

} // namespace

void StandbyThreads::summon() {
  if (!hasWork())
    return;
  wasSummoned = true;
  if (isWatched)
    return;
  if (sleepers != 0) {
    isWatched = isSleeperWanted = true;
    sleepEnded.notify_one();
  } else if (threads < capacity()) {
    try {
      const ProcessSignalsBlocked blocked;
      std::thread(&StandbyThreads::serve, this).detach();
      ++threads;
      isWatched = true;
    } catch (const std::system_error &) { // NOLINT(bugprone-empty-catch)
      // The host allows no more threads. Those that wait do all but the callbacks of others.
    }
  }
}

void StandbyThreads::hurry() {
  summon();
  if (hasWork())
    napEnded.notify_one();
}

void StandbyThreads::serve() {
  pthread_setname_np(pthread_self(), "vortex-standby");
  Lock lock(mutex);
  while (true) {
    const bool hasFound = keepWatch(lock);
    isWatched = false;
    while (hasWork())
      work(lock);
    if (hasFound && !std::exchange(isWatched, true))
      continue;

    ++sleepers;
    sleepEnded.wait(lock, [this] { return isSleeperWanted; });
    isSleeperWanted = false;
    --sleepers;
  }
}

bool StandbyThreads::keepWatch(Lock &lock) {
  for (unsigned naps = 0; !hasWork(); ++naps) {
    if (std::exchange(wasSummoned, false))
      naps = 0;
    if (naps == kNapsBeforeSleep)
      return false;
    napEnded.wait_for(lock, kNap);
  }
  return true;
}

} // namespace vx
