// What libvortex hands to the program vx-callers, which prints the calls that have led to a fault.
#pragma once

#include "isa/backend/ThreadFrames.h"
#include "support/HostStack.h"

namespace vx::isa {

struct FaultTrace {
  /// The image's; empty if it has none.
  std::string debugFile;
  /// Add this to a loaded address to get the linked one.
  uint64_t toLinked = 0;
  uint64_t pc = 0;
  /// The line that the fault's message has named, or 0.
  uint32_t line = 0;
  ThreadFrames thread;
  PortableStack launch;

  static auto fields(auto &self) {
    return std::tie(self.debugFile, self.toLinked, self.pc, self.line, self.thread, self.launch);
  }
};

} // namespace vx::isa
