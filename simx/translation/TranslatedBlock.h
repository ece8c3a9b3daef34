// Runs the warps of one Block in translated code, and hands them to the interpreter and back.
#pragma once

#include "simx/engine/Warp.h"
#include "simx/translation/Kernel.h"

namespace vx::simx::jit {

class TranslatedBlock {
public:
  TranslatedBlock(Commons &commons, Barriers &barriers) : commons(commons), barriers(barriers) {}

  /// Forgets the warps that it holds. For a new launch or seat.
  void reset();
  /// From now on uses this translation, which may be null. `warps` are the block's, by rank.
  void use(Kernel &newKernel, const std::shared_ptr<const Executable> &newExecutable,
           std::span<Warp *const> warps);
  bool isActive() const { return executable != nullptr; }
  bool holds(unsigned rank) const { return (resident >> rank & 1) != 0; }

  /// Interprets a turn, until the warp comes to an entry that it fits. Throws a WarpFault.
  void interpret(Warp &warp);

  struct Progress {
    uint64_t blocksStarted = 0;
    bool passedBarrier = false; ///< Or a warp retired.
  };
  struct Leeway {
    bool hasStalledWarps; ///< Then it keeps to this round.
    uint64_t time;        ///< It begins no round after so many warp instructions.
    uint64_t spareBlocks; ///< How many of those that follow it may start.
  };
  /// Runs the round from a warp that it holds, and for a while further rounds and blocks.
  Progress run(Round &round, const Leeway &leeway, Index3 &index);

  /// Gives all warps back to the interpreter.
  void release();

private:
  Team &team() const { return *reinterpret_cast<Team *>(teamStart); }
  Frame &frameOf(unsigned rank) const {
    return *reinterpret_cast<Frame *>(team().frames + rank * team().frameBytes);
  }
  void prepareTeam();
  bool tryToEnter(Warp &warp);
  void leave(unsigned rank, const Checkpoint &checkpoint);
  void handle(const Exit &exit, Round &round);
  bool passUnusualBarrier(const Exit &exit, unsigned rank);
  void moveWindow(const Warp &warp, const Op &op);

  Commons &commons;
  Barriers &barriers;
  Kernel *kernel = nullptr;
  std::shared_ptr<const Executable> executable;
  std::span<Warp *const> warps;
  Mapping storage;
  uint8_t *teamStart = nullptr;

  WarpSet resident = 0;
  WarpSet prepared = 0;
  /// Must interpret an instruction before they come in again.
  WarpSet justLeft = 0;
  /// In instructions. Entering is dear, and must not take over where the code is left all the time.
  int64_t credit = 0;

  /// The access whose window is to follow the next address that it has.
  const Exit *miss = nullptr;
  std::vector<uint8_t> windowMoves; ///< By site.
};

} // namespace vx::simx::jit
