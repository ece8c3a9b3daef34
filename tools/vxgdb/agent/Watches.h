// Finds the accesses that set off watchpoints.
#pragma once

#include "tools/vxgdb/agent/Residents.h"

#include <optional>
#include <span>

namespace vx::debug {

class Watches {
public:
  /// Notes what the warp's next instruction is about to touch.
  void beforeInstruction(const ResidentWarp &resident, std::span<const Watchpoint> watchpoints);
  /// The stop that is due now that it has run. A write of the value that was there makes none.
  std::optional<Stop> afterInstruction();

private:
  struct Touch {
    Stop stop;
    model::Location location;
    uint64_t before;
  };

  std::vector<Touch> touches;
};

} // namespace vx::debug
