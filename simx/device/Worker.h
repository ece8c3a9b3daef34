// One host thread's part of the device: it joins launches, and gives each a turn.
//
// A launch may be waiting for any other, so none runs to its end before the next begins. But most
// are over in their first turn, and then the next finds their code decoded.
#pragma once

#include "simx/device/LaunchBoard.h"
#include "simx/device/ThreadPool.h"

#include <deque>

namespace vx::simx {

class Worker {
public:
  /// `traceFile` may be null.
  Worker(unsigned number, const Options &options, std::FILE *traceFile, LaunchBoard &board,
         ThreadPool &pool)
      : number(number), options(options), traceFile(traceFile), board(board), pool(pool) {}

  /// Runs one launch for a moment. False if it has none and can join none.
  bool takeTurn();

private:
  Dispatcher *joinAnother();
  std::unique_ptr<Watcher> makeWatcher(const Dispatcher &launch, const Commons &commons) const;
  /// Returns whether the share has more to do.
  bool runTurn(BlockScheduler &share);

  const unsigned number;
  const Options &options;
  std::FILE *const traceFile;
  LaunchBoard &board;
  ThreadPool &pool;

  std::deque<std::unique_ptr<BlockScheduler>> shares; ///< The next to have a turn comes first.
  std::vector<std::unique_ptr<BlockScheduler>> spares;
  /// What newly joined launches have taken since an older one had a turn.
  uint64_t timeOfNewcomers = 0;
};

} // namespace vx::simx
