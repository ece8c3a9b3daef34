// The barriers of one block, and which of its warps can run.
#pragma once

#include "isa/model/WarpState.h"
#include "simx/Model.h"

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
  bool arrive(const BarrierRequest &request, unsigned rank, bool waits) {
    Barrier &barrier = find(request);
    const bool phase = barrier.phase;
    if (waits)
      hold(barrier, rank);
    barrier.count = request.operand;
    barrier.arrived |= 1U << rank;
    if (++barrier.arrivals >= barrier.count || retiredWarps != 0)
      openIfComplete(barrier);
    return phase;
  }

  /// Holds the warp while the barrier is in the phase that the request names.
  void wait(const BarrierRequest &request, unsigned rank) {
    if (Barrier &barrier = find(request); barrier.phase == ((request.operand & 1) != 0))
      hold(barrier, rank);
  }

  void retire(unsigned rank);

  /// Translated code keeps the barrier for the whole block by itself, while no other is in use.
  /// These are the warps that wait there, or nothing if it is not as simple as that.
  std::optional<WarpSet> waitingOnlyAt(const BarrierRequest &request) const;
  /// Takes over from it, after that barrier has opened `openings` times.
  void catchUp(const BarrierRequest &request, WarpSet live, WarpSet waiting, uint32_t openings);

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

  Barrier &find(const BarrierRequest &request) {
    for (Barrier &barrier : used)
      if (barrier.slot == request.slot && barrier.number == request.number)
        return barrier;
    return add(request);
  }
  Barrier &add(const BarrierRequest &request);

  void hold(Barrier &barrier, unsigned rank) {
    barrier.waiting |= 1U << rank;
    waitingWarps |= 1U << rank;
  }
  void openIfComplete(Barrier &barrier);

  std::vector<Barrier> used; ///< Seldom more than one.
  WarpSet liveWarps = 0;
  WarpSet retiredWarps = 0;
  WarpSet waitingWarps = 0;
};

} // namespace vx::simx
