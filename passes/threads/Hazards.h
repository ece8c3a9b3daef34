// Which of a kernel's stops can go wrong while the warp runs in the ordinary way.
#pragma once

#include "passes/threads/Stops.h"
#include "passes/threads/WarpFacts.h"

namespace vx {

struct Hazard {
  Stop stop;
  /// Whether lanes that come to the meeting together may differ about who its members are.
  bool masksMayDiffer = false;
};

/// For launches of that shape. The functions that stop must have been inlined as far as they can
/// be.
llvm::SmallVector<Hazard, 0> findHazards(llvm::Function &kernel, const Calls &calls,
                                         BlockShape shape);

} // namespace vx
