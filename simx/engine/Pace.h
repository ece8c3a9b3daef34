// Keeps the warps of a block at an even pace, as far as a program can tell.
//
// On a GPU, warps leave a barrier together and advance at about the same rate. Many programs rely
// on that without knowing it: all warps read a value, and some time later one overwrites it, with
// no barrier between. If each warp simply ran for a whole turn, the first would overwrite the value
// before the second had read it. So a warp that has loaded from shared or global memory pauses
// before it next stores there, and the other warps first run about as far as it has.
#pragma once

#include "simx/engine/Barriers.h"

namespace vx::simx {

/// Instructions in one turn of a warp. Few enough that a spinning warp wastes microseconds, and
/// that the warps of a block stay close enough together to share what is in the host's caches.
inline constexpr int64_t kTurnInstructions = 2048;

/// After a pause, the other warps may run this much further than the one that paused.
inline constexpr int64_t kPaceSlack = 256;

/// Between two barriers. A loop that loads and stores would otherwise change warps all the time.
inline constexpr uint32_t kMaxPauses = 4;

/// A set of the memories that warps share.
using Memories = uint8_t;
inline constexpr Memories kSharedMemory = 1;
inline constexpr Memories kGlobalMemory = 2;

struct Pace {
  Memories loaded = 0; ///< Since the last pause or barrier.
  uint32_t pauses = 0;
};

/// The turns that are left in one round of a block's warps.
struct Round {
  WarpSet pending = 0; ///< The lowest has its turn.
  int64_t turnLength = kTurnInstructions;
  int64_t used = 0; ///< Of that turn.

  void endTurn() {
    pending &= pending - 1;
    used = 0;
  }
};

} // namespace vx::simx
