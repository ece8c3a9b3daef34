// Tells a launch whose warps spin for ever from one that is merely slow.
//
// Now and then it starts to watch, until a store changes memory or a warp ends. Meanwhile each turn
// of a warp is work, unless the warp polls memory or comes back to a state that it has had. The
// host or another launch may yet write what they wait for, so a deadlock is a stretch of time in
// which no launch has worked.
#pragma once

#include "simx/engine/Warp.h"
#include "tools/vxcheck/checker/Program.h"

#include <unordered_set>

namespace vx::check {

/// What the watchdog knows of one warp.
struct WarpWatch {
  /// Its latest read of the program's memory. The optimiser may have moved that out of a loop.
  const Site *read = nullptr;
  /// Its latest strong read, and the lanes that made it.
  const Site *poll = nullptr;
  model::LaneMask pollingLanes = 0;
  bool hasPolledInTurn = false;
  /// Hashes of its registers at the ends of its turns, during the watch of that number.
  std::unordered_set<uint64_t> states;
  uint64_t watch = 0;
};

/// What the watchdogs of all launches share. Times are the CPU seconds that launches have taken,
/// which a busy or suspended host does not stretch.
struct Activity {
  double now = 0;
  double lastWork = 0;
};

class Watchdog {
public:
  Watchdog(Activity &activity, double patienceSeconds)
      : activity(activity), patience(patienceSeconds) {}

  bool isWatching() const { return watching; }
  void noteProgress() {
    activity.lastWork = activity.now;
    hasProgressed = true;
    watching = false;
  }
  void notePollOfHost() { isHostAwaited = true; }
  void endTurn(const simx::Warp &warp, WarpWatch &watch);

  /// To be called once all resident blocks have had a turn. `now` counts instructions.
  void update(uint64_t now);
  /// Whether some warp has been seen to spin, and nothing to change.
  bool seesSpinning() const { return watching && hasSpun; }
  bool seesDeadlock() const;

private:
  Activity &activity;
  double patience;
  bool watching = false;
  bool hasProgressed = false;
  uint64_t quietSince = 0;

  // Of the current watch.
  uint64_t watchNumber = 0;
  bool hasSpun = false;
  bool isHostAwaited = false;
  /// When a warp that polls last had a new state: it may be counting up to a time-out.
  double lastChange = 0;
};

} // namespace vx::check
