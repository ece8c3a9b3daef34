// Runs one worker's share of one launch, for plain runs and for all tools.
//
// It normally runs one block to its end and then takes the next. But a block may be waiting for one
// that has not started, so whenever none has finished for a while, it starts another beside those
// that it has, and takes them in turn. One object serves many launches, and keeps what it has
// decoded.
#pragma once

#include "simx/device/Block.h"
#include "simx/device/Options.h"

namespace vx::simx {

/// What has been executed.
struct Tally {
  std::vector<Counters> byCore;
  uint64_t warpInstructions = 0;
  uint64_t translatedInstructions = 0;

  void add(const Tally &other);
};

class BlockScheduler {
public:
  explicit BlockScheduler(const Options &options) : options(options), commons(*options.engine) {}

  /// `makeWatcher` may give null.
  void begin(Dispatcher &launch,
             const std::function<std::unique_ptr<Watcher>(const Commons &)> &makeWatcher);
  /// Gives one block a slice of time. False once nothing is left to do here.
  bool step();
  /// Stops the launch, after begin() or step() has thrown.
  void fail(const std::exception &error);
  const Tally &end();

  Dispatcher &launch() const { return *dispatcher; }
  /// The warp instructions that it has run of this launch.
  uint64_t now() const { return commons.counters.warpInstructions; }

private:
  struct Resident {
    std::unique_ptr<Block> block;
    unsigned number = 0;
  };

  struct Noted {
    uint64_t instructions = 0;
    uint64_t translated = 0;
  };

  bool startBlock();
  std::optional<uint64_t> takeBlockNumber();
  uint64_t blocksToClaim() const;
  Block::Outcome runSlice(const Resident &resident);
  void retireCurrent();
  void endPass();
  bool shouldStartAnother() const;
  bool hasRoomForAnother() const;
  void relieve();
  void giveWayToOtherThreads();
  const std::shared_ptr<const jit::Executable> &newestExecutable();
  void noteProgress();

  const Options &options;
  Commons commons;
  /// The first `running` hold blocks, and the first `seated` have seats in this launch.
  std::vector<Resident> residents;

  // Of the launch.
  Dispatcher *dispatcher = nullptr;
  std::unique_ptr<Watcher> watcher;
  Pacing pacing;
  Tally tally;
  std::shared_ptr<const jit::Executable> executable;
  std::optional<uint32_t> executableVersion;
  Noted noted; ///< What the kernel has been told of.
  BlockRange claimed;
  /// The last to start, and so the only one whose number those in `claimed` follow.
  const Block *newest = nullptr;
  std::vector<uint64_t> shuffled; ///< Claimed too, and not started.
  size_t running = 0;
  size_t seated = 0;
  size_t current = 0; ///< Whose turn it is in this pass over the running blocks.
  uint64_t passStart = 0;
  uint64_t finished = 0;
  uint64_t lastChange = 0; ///< When a block last started or finished.
  uint64_t patience = 0;   ///< After that, before another block starts.
  uint64_t lastYield = 0;
};

} // namespace vx::simx
