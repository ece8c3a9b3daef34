// Finds out what no register tells, by running a small kernel. Without it, a narrow ALU or a tensor
// unit that lacks a format would give wrong results and no error.
#pragma once

#include "isa/image/Features.h"
#include "runtime/upstream/CommandProcessor.h"

namespace vx::upstream {

struct Findings {
  bool votesSpanWarp = false;
  isa::Features tensorFormats;
  /// The counters do not start again at each launch.
  bool keepsCounting = false;
};

/// For before any buffer is in the device's memory.
Findings probe(CommandProcessor &processor, uint32_t cores, bool hasTensorUnit);

} // namespace vx::upstream
