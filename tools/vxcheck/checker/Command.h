// One command of a queue, with its place in the order of all of them.
#pragma once

#include "tools/vxcheck/checker/Footprint.h"
#include "tools/vxcheck/checker/Knowledge.h"

namespace vx::check {

struct CommandPlace {
  uint32_t queue = 0;
  /// Counts the queue's commands from 1; 0 until it has begun.
  Clock tick = 0;
  /// The commands that come before it, and itself, by queue.
  Knowledge clock;
  HostStack caller;

  bool isIn(const Knowledge &knowledge) const { return tick <= knowledge[queue]; }
};

/// What a launch or a transfer has done to a buffer.
struct BufferUse : Footprint {
  std::shared_ptr<const CommandPlace> command;
  /// Keeps the runs' sites. Null for a transfer.
  std::shared_ptr<Program> program;
  /// A kernel's symbol, or else "a copy" or "a fill".
  std::string actor;

  /// Such as "write by kernel 'f(int*)'".
  std::string describe(Touch touch) const;
  /// Adds the access to the finding's events, and the kernel's launch too.
  void addTo(Finding &finding, Touch touch, const Run &run) const;
  /// Equal for two accesses from the same place.
  uint64_t identify(const Run &run) const {
    return run.site ? run.site->id : command->caller.digest();
  }
};

} // namespace vx::check
