// The cp.async copies that a warp has begun, and not yet waited for.
//
// The device copies at once. Here the destination counts as undefined until the wait, so that a
// value read from it before then is doubtful.
#pragma once

#include "tools/vxcheck/checker/Areas.h"

namespace vx::check {

class AsyncCopies {
public:
  void reset();
  /// For the lanes of a store to shared memory.
  void begin(const Access &access, LaneMask lanes, Area &shared);
  void commit(LaneMask lanes);
  /// Completes all but the lanes' latest `kept` groups.
  void wait(LaneMask lanes, uint64_t kept, Area &shared);

private:
  struct Store {
    LaneMask lanes;
    unsigned bytes;
    Lanes<uint32_t> offsets;
    Lanes<uint32_t> groups;
  };

  std::deque<Store> pending;
  /// How many groups each lane has committed.
  Lanes<uint32_t> committed{};
};

} // namespace vx::check
