// The barriers of one block, and which of its warps can run.
#pragma once

#include "simx/model/WarpState.h"

#include <vector>

namespace vx::simx {

/// A bit for each warp of a block, by rank.
using WarpSet = uint32_t;

class Barriers {
public:
  /// A new block of `warps` starts.
  void reset(WarpSet warps);
  void addWarps(WarpSet warps);

  WarpSet live() const { return liveWarps; }
  WarpSet runnable() const { return liveWarps & ~waitingWarps; }

  /// Counts an arrival, and returns the phase before it.
  bool arrive(const BarrierRequest &request, unsigned rank);
  /// Holds the warp while the barrier is in `phase`.
  void wait(const BarrierRequest &request, unsigned rank, bool phase);
  void retire(unsigned rank);

private:
  struct Barrier {
    uint32_t slot;
    uint32_t number;
    uint32_t count = 0;
    uint32_t arrivals = 0;
    WarpSet arrived = 0;
    WarpSet waiting = 0;
    bool phase = false;
  };

  Barrier &find(const BarrierRequest &request);
  void openIfComplete(Barrier &barrier);

  std::vector<Barrier> used; ///< Seldom more than one.
  WarpSet liveWarps = 0;
  WarpSet retiredWarps = 0;
  WarpSet waitingWarps = 0;
};

} // namespace vx::simx
