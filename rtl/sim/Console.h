// What a person who waits for a long kernel needs: a sign of progress, and a way to end it.
#pragma once

#include <chrono>
#include <csignal>
#include <cstdint>
#include <string>

namespace vx::rtl {

/// One line on standard error, if that is a terminal and the launch takes more than two seconds.
/// The line is gone when this is.
class ProgressLine {
public:
  explicit ProgressLine(const char *kernelName) : kernelName(kernelName) {}
  ProgressLine(const ProgressLine &) = delete;
  ProgressLine &operator=(const ProgressLine &) = delete;
  ~ProgressLine();

  void update(uint64_t cycles);

private:
  using Clock = std::chrono::steady_clock;

  const char *kernelName;
  Clock::time_point began = Clock::now();
  Clock::time_point nextUpdate = began + std::chrono::seconds(2);
  bool isShown = false;
};

/// Holds back SIGINT while launches run, so that they can end in good order. The last guard to go
/// passes it on to whatever handled it before. A second SIGINT ends the process at once.
class InterruptGuard {
public:
  InterruptGuard();
  InterruptGuard(const InterruptGuard &) = delete;
  InterruptGuard &operator=(const InterruptGuard &) = delete;
  ~InterruptGuard();

  static bool wasInterrupted();
};

} // namespace vx::rtl
