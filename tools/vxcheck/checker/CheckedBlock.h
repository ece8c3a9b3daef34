// All that the checker keeps for one resident block. One object serves many blocks in turn.
#pragma once

#include "tools/vxcheck/checker/AsyncCopies.h"
#include "tools/vxcheck/checker/BlockBarriers.h"
#include "tools/vxcheck/checker/Values.h"
#include "tools/vxcheck/checker/Watchdog.h"

namespace vx::check {

/// Its `warp` is null until its first turn.
struct CheckedWarp : CallStack {
  /// The latest call from code that has a line. It stands for code that has none.
  const Site *caller = nullptr;
  /// The lanes that are in malloc or free, and the sizes that they have asked for.
  LaneMask inAllocator = 0;
  Lanes<uint64_t> requests;
  /// The lanes whose next fence reaches only their block.
  LaneMask blockFencing = 0;

  AsyncCopies copies;
  WarpTaint taint;
  WarpMeetings meetings;
  WarpWatch watch;
};

struct CheckedBlock {
  explicit CheckedBlock(uint64_t sharedBytes)
      : sharedDefinedness(sharedBytes), shared(sharedBytes, nullptr) {}

  /// By rank.
  std::vector<CheckedWarp> warps;
  BlockOrder order;
  BlockBarriers barriers;
  Definedness sharedDefinedness;
  Area shared;
  StoredTaint storedTaint;
};

} // namespace vx::check
