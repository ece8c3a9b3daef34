#include "rtl/sim/Console.h"

#include "support/Messages.h"

#include <atomic>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <unistd.h>

namespace vx::rtl {
namespace {

constexpr const char *kClearLine = "\r\033[K";

std::atomic<bool> interrupted = false;

// Each device has a guard, and they share the handler.
std::mutex guardMutex;
unsigned guardCount = 0;
struct sigaction previous{};

void noteInterrupt(int) { interrupted = true; }

} // namespace

ProgressLine::~ProgressLine() {
  if (isShown)
    std::fputs(kClearLine, stderr);
}

void ProgressLine::update(uint64_t cycles) {
  const Clock::time_point now = Clock::now();
  if (now < nextUpdate)
    return;
  nextUpdate = now + std::chrono::milliseconds(500);
  if (isatty(STDERR_FILENO) == 0)
    return;
  const double seconds = std::chrono::duration<double>(now - began).count();
  std::fprintf(stderr, "%srtlsim: %.32s: %" PRIu64 " cycles in %.0f s", kClearLine,
               demangle(kernelName).c_str(), cycles, seconds);
  isShown = true;
}

InterruptGuard::InterruptGuard() {
  const std::scoped_lock lock(guardMutex);
  if (guardCount++ != 0)
    return;
  sigaction(SIGINT, nullptr, &previous);
  if (previous.sa_handler == SIG_IGN)
    return;
  struct sigaction action{};
  action.sa_handler = noteInterrupt;
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
}

InterruptGuard::~InterruptGuard() {
  const std::scoped_lock lock(guardMutex);
  if (--guardCount != 0)
    return;
  // Another thread may have put in a handler of its own meanwhile.
  struct sigaction current{};
  sigaction(SIGINT, nullptr, &current);
  if (interrupted || current.sa_handler == noteInterrupt)
    sigaction(SIGINT, &previous, nullptr);
  if (interrupted.exchange(false))
    kill(getpid(), SIGINT);
}

bool InterruptGuard::wasInterrupted() { return interrupted; }

} // namespace vx::rtl
