// A discrete device shows a running kernel nothing new, so one that waits for the host or for
// another kernel never ends. From outside it looks like any long kernel, so this can only warn.
#pragma once

#include "runtime/vortex/LaunchRegisters.h"
#include "support/Messages.h"

#include <chrono>

namespace vx {

class WaitWarning {
public:
  void noteStart() { nextCheck = Clock::now() + kPeriod; }

  /// Warns once at most for each launch.
  void check(const DiscreteDevice &device, const CompleteLaunch &running, bool holdsUpOthers) {
    if (Clock::now() < nextCheck)
      return;
    noteStart();
    const bool mayPoll = running.image && !(running.image->metadata().needs & kPolling).empty();
    if (!mayPoll || !(holdsUpOthers || device.hasUnsentChanges()))
      return;
    nextCheck = Clock::time_point::max();
    reportWarning(formatText("kernel '%s' is still running; if it waits for %s, it never ends on "
                             "an upstream device",
                             demangle(running.kernelName()).c_str(),
                             holdsUpOthers ? "another kernel" : "what the host has written")
                      .c_str());
  }

private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::seconds kPeriod{10};
  static constexpr isa::Features kPolling =
      isa::Features::of(isa::Feature::Atomics, isa::Feature::CoherentLoads);

  Clock::time_point nextCheck;
};

} // namespace vx
