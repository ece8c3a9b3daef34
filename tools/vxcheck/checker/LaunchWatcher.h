// Joins the checks of one launch to simx's block scheduler.
//
// One block runs at a time, to its end, unless it waits for others: then more are started beside
// it. So a launch has the same schedule in every run. When shuffling, several blocks are resident,
// and the seed picks the order in which they start and take turns.
#pragma once

#include "simx/device/Watcher.h"
#include "tools/vxcheck/checker/Checker.h"

namespace vx::check {

/// What lasts from launch to launch.
struct Surroundings {
  explicit Surroundings(const Settings &settings) : settings(settings), random(settings.seed) {}

  const Settings settings;
  Reporter reporter;
  Buffers buffers;
  Streams streams{settings, reporter};
  Random random;
  Activity activity;
  /// The launches that have been stopped with a report of a deadlock.
  std::set<const isa::Launch *> deadlocked;
};

/// A check that has lost track of the program must not go on, or its verdict would be wrong.
[[noreturn]] void giveUp(const std::exception &error);

template <class Work> auto orGiveUp(Work work) noexcept {
  try {
    return work();
  } catch (const std::exception &error) {
    giveUp(error);
  }
}

class LaunchWatcher final : public simx::Watcher {
public:
  LaunchWatcher(Surroundings &surroundings, const isa::Launch &described,
                const simx::Commons &commons, std::shared_ptr<Program> program, bool isSkipped);
  LaunchWatcher(const LaunchWatcher &) = delete;
  LaunchWatcher &operator=(const LaunchWatcher &) = delete;
  ~LaunchWatcher() override;

  void run(simx::Warp &warp) override { checker.run(warp); }
  void passThrough(simx::Gate &gate) override { checker.gate = &gate; }

  simx::Pacing pacing() const override;
  uint64_t pick(uint64_t count) override { return random->below(count); }

  void blockStarted(unsigned resident, uint64_t number) override;
  void blockEntered(unsigned resident) override;
  void blockEnded(unsigned resident, isa::FaultKind fault) override;

  bool seesSpinning() override;
  void noteRelief() override { watchdog.noteProgress(); }
  bool givesUpOn(std::span<const unsigned> residents) override;

  void noteFailure(const std::exception &error) override { giveUp(error); }

private:
  Surroundings &surroundings;
  const isa::Launch &described;
  const simx::Commons &commons;
  Random *const random; ///< Null unless it shuffles.
  CheckedLaunch launch;
  const Reporter::Source source;
  Watchdog watchdog;
  Checker checker;
  std::deque<CheckedBlock> blocks; ///< By resident.
};

} // namespace vx::check
