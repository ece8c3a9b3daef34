// Compares what a command has done to a buffer with what commands of other queues have.
#pragma once

#include "tools/vxcheck/checker/Command.h"
#include "tools/vxcheck/checker/Reporter.h"

namespace vx::check {

/// Of one buffer.
class StreamRaces {
public:
  /// `settled` comes before all that has yet to end.
  void add(const std::shared_ptr<const BufferUse> &use, const Knowledge &settled,
           bool findsSameValues, Reporter &reporter);

private:
  /// Oldest first.
  std::deque<std::shared_ptr<const BufferUse>> uses;
  size_t runCount = 0;
};

} // namespace vx::check
