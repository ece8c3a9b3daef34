// What the workers share of one launch: the blocks that are left, the seats on the cores, the
// barrier across cores and the first fault.
#pragma once

#include "isa/backend/ThreadFrames.h"
#include "isa/model/Grid.h"
#include "simx/Model.h"

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>

namespace vx::simx {

namespace jit {
class Kernel;
}

/// A place for one block on a core.
struct Seat {
  uint32_t core = 0;
  uint32_t blockSlot = 0;
};

/// Blocks by number, from `first` up to `end`.
struct BlockRange {
  uint64_t first = 0;
  uint64_t end = 0;

  bool empty() const { return first == end; }
};

class Dispatcher {
public:
  Dispatcher(Grid launchGrid, const isa::Launch &launch)
      : grid(std::move(launchGrid)), launch(launch), unfinished(grid.blockCount) {}

  /// Workers look up regions through grids of their own.
  const Grid grid;
  const isa::Launch &launch;
  /// What the device has worked out for its workers.
  bool tracksFloatFlags = false;
  uint64_t startTime = 0;
  std::shared_ptr<jit::Kernel> kernel; ///< Null if the launch is only interpreted.
  uint8_t *coreStacks = nullptr;       ///< Of all harts, unless they are private.

  std::atomic<bool> hasEnteredTranslation = false; ///< For the log.
  /// The workers that are at it now.
  std::atomic<unsigned> members = 0;

  /// The next blocks, at most `count` of them.
  BlockRange claimBlocks(uint64_t count);
  uint64_t unclaimedBlocks() const;

  /// A seat that is the caller's for the rest of the launch, or nothing if all are taken. With
  /// private harts they never are, since each block then has a copy of its core.
  std::optional<Seat> claimSeat();

  /// Block n then runs on core n, as the legacy model expects.
  bool hasCoreForEachBlock() const { return grid.blockCount <= grid.shape.cores; }

  /// Counts a core's arrival. It may go on once coreBarrierRound() differs from what this returns.
  uint64_t arriveAtCoreBarrier(uint64_t count);
  uint64_t coreBarrierRound() const { return round; }
  /// Whether every block that is left waits in this round.
  bool isCoreBarrierStuck(uint64_t waitingRound);
  void finishCore();

  /// Stops the launch. Of faults that race, that of the lowest block is kept.
  void report(const isa::Fault &newFault, isa::ThreadFrames newFrames = {});
  /// The same, when the simulator itself cannot go on.
  void giveUp(const std::exception &error);
  bool hasFailed() const { return failed.load(std::memory_order_relaxed); }
  bool isInterrupted() const {
    return launch.stop != nullptr && launch.stop->load(std::memory_order_relaxed);
  }
  isa::Fault firstFault();
  /// Of that fault, once the launch has ended.
  isa::ThreadFrames takeFrames() { return std::move(frames); }

private:
  std::atomic<bool> failed = false;
  std::mutex mutex;
  isa::Fault fault;
  isa::ThreadFrames frames;
  uint64_t unfinished;
  uint64_t arrivals = 0;
  std::atomic<uint64_t> round = 0;

  alignas(64) std::atomic<uint64_t> nextBlock = 0;
  std::atomic<uint64_t> nextSeat = 0;
};

} // namespace vx::simx
