// Joins one launch on simx's block scheduler to the debugger.
#pragma once

#include "tools/vxgdb/agent/Control.h"

namespace vx::debug {

class LaunchWatcher final : public simx::Watcher {
public:
  /// `checker` may be null. If not, it runs the warps and hears all that this does.
  LaunchWatcher(Control &control, const isa::Launch &described, const simx::Commons &commons,
                std::unique_ptr<simx::Watcher> checker);
  LaunchWatcher(const LaunchWatcher &) = delete;
  LaunchWatcher &operator=(const LaunchWatcher &) = delete;
  ~LaunchWatcher() override { control.remove(launch); }

  void run(simx::Warp &warp) override;

  simx::Pacing pacing() const override;
  void warpsStarted(unsigned resident, std::span<simx::Warp *const> warps) override;
  void blockStarted(unsigned resident, uint64_t number) override;
  void blockEntered(unsigned resident) override;
  void blockEnded(unsigned resident, isa::FaultKind fault) override;

  bool holdsWarps() const override { return control.holdsWarps(); }
  bool seesSpinning() override { return inner->seesSpinning(); }
  void noteRelief() override { inner->noteRelief(); }
  bool givesUpOn(std::span<const unsigned> residents) override {
    return inner->givesUpOn(residents);
  }
  void noteFailure(const std::exception &error) override { inner->noteFailure(error); }

private:
  Control &control;
  const std::unique_ptr<simx::Watcher> inner;
  ResidentLaunch launch;
  ResidentLaunch::Block *entered = nullptr;
  ResidentWarp spawned;
};

} // namespace vx::debug
