// A resident block: its warps, barriers, shared memory and stacks. One object serves many blocks in
// turn, so starting a block costs a few stores for each warp.
#pragma once

#include "simx/device/Dispatcher.h"
#include "simx/device/Watcher.h"
#include "simx/translation/TranslatedBlock.h"

#include <memory>
#include <vector>

namespace vx::simx {

class Block {
public:
  enum class Outcome : uint8_t {
    Finished,   ///< Or faulted.
    Progressed, ///< A warp reached a barrier or retired.
    Busy,       ///< Its warps are computing or spinning; there is no telling which.
  };

  explicit Block(Commons &commons) : commons(commons), translated(commons, barriers) {}

  /// For the first use in a launch. `launchWatcher` may be null.
  void takeSeat(Dispatcher &launch, Seat newSeat, Watcher *launchWatcher);
  void start(uint64_t number);
  /// From now on its warps run translated where they can. `executable` may be null.
  void translateWith(jit::Kernel &kernel, const std::shared_ptr<const jit::Executable> &executable);
  /// Gives each warp that can run one turn. Translated code may go on for more rounds, and once
  /// the block is done, with the first of `following`. Those must be next in number. It is null if
  /// the thread has other blocks running.
  Outcome runRound(BlockRange *following = nullptr);

  std::span<Warp *const> startedWarps() const { return {warps.data(), commons.grid.blockWarps}; }
  unsigned core() const { return seat.core; }
  /// Stops the launch in the name of this block.
  void report(isa::FaultKind kind);

private:
  struct Slot {
    Warp warp;
    Mapping privateStacks;
  };

  Warp &warp(unsigned rank) { return *warps[rank]; }
  void placeWarps(unsigned count);
  void startWarp(Warp &starting, LaneMask lanes);
  /// Returns false if the warp faulted.
  bool interpretTurn(Warp &running, Round &round);
  void runWarp(Warp &running);
  void stall(Warp &stalled);
  bool resumeStalledWarps();
  bool spawn(Warp &parent);
  bool passCoreBarrier(const Warp &first);

  Commons &commons;
  Watcher *watcher = nullptr;
  Dispatcher *dispatcher = nullptr;
  Seat seat;
  Index3 index{};

  std::vector<std::unique_ptr<Slot>> slots;
  std::vector<Warp *> warps; ///< Those of `slots`.
  unsigned placedWarps = 0;
  Mapping sharedMemory;
  Barriers barriers;
  jit::TranslatedBlock translated;
  /// Those in wspawn or at the barrier across cores.
  WarpSet stalledWarps = 0;
  std::optional<uint64_t> coreBarrierRound;
};

} // namespace vx::simx
