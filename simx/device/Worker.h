// One host thread's share of a launch.
//
// A worker normally runs one block to its end and then takes the next. But a block may be waiting
// for one that has not started, so whenever none has finished for a while, the worker starts
// another beside those that it has, and takes them in turn.
#pragma once

#include "isa/backend/Observer.h"
#include "simx/device/Block.h"

#include <functional>

namespace vx::simx {

class Worker {
public:
  Worker(const Engine &engine, std::unique_ptr<Runner> runner, unsigned workerCount);

  /// Returns when no block is left for this worker, or the launch has failed. Calls `askForHelp`
  /// once, if the launch turns out to be worth waking other threads for.
  void run(Dispatcher &launch, const std::function<void()> &askForHelp);

  /// The next launches tell `observer` of each instruction; null for none.
  void observeWith(isa::StepObserver *newObserver);

  /// By core, since the device was opened.
  const std::vector<Counters> &counters() const { return coreCounters; }

  /// Of the warp instructions among them.
  uint64_t translatedInstructions() const { return translatedCount; }

private:
  struct Noted {
    uint64_t instructions = 0;
    uint64_t translated = 0;
  };

  const std::shared_ptr<const jit::Executable> &newestExecutable();
  void noteProgress();
  bool startBlock();
  uint64_t blocksToClaim() const;
  /// Returns whether it finished.
  bool runSlice(Block &block);
  bool shouldStartAnother() const;
  uint64_t now() const { return commons.counters.warpInstructions; }

  Commons commons;
  isa::StepObserver *observer = nullptr;
  std::unique_ptr<Runner> plainRunner;
  std::unique_ptr<Runner> observingRunner;
  Runner *runner; ///< One of those.
  unsigned workerCount;
  std::vector<Counters> coreCounters;
  uint64_t translatedCount = 0;

  Dispatcher *dispatcher = nullptr;
  const std::function<void()> *pendingRequest = nullptr;
  std::shared_ptr<const jit::Executable> executable;
  std::optional<uint32_t> executableVersion;
  Noted noted; ///< What the kernel has been told of.
  BlockRange claimed;
  /// The first `running` hold blocks, and the first `seated` have seats in this launch.
  std::vector<std::unique_ptr<Block>> blocks;
  size_t running = 0;
  size_t seated = 0;
  uint64_t finished = 0;
  uint64_t lastChange = 0; ///< When a block last started or finished.
  uint64_t patience = 0;   ///< After that, before another block starts.
};

} // namespace vx::simx
