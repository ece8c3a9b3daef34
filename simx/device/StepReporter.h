// An observer that passes each instruction on to a tool.
#pragma once

#include "isa/backend/Observer.h"
#include "simx/engine/Warp.h"

namespace vx::simx {

struct StepReporter {
  /// The worker's, which changes from launch to launch.
  isa::StepObserver *const &observer;

  void beforeInstruction(const Warp &warp, const Op &op) const {
    if (!op.operation.accessesMemory())
      return observer->executed({op.pc, op.word, warp.mask});
    Lanes<uint64_t> addresses = warp.activeValues(op.a);
    for (uint64_t &address : addresses)
      address += op.immediate;
    observer->executed({op.pc, op.word, warp.mask, addresses.data()});
  }
};

} // namespace vx::simx
