// A warp as the engine runs it, and the loop that interprets it.
#pragma once

#include "simx/engine/Barriers.h"
#include "simx/engine/Context.h"
#include "simx/model/AddressSpace.h"

namespace vx::simx {

enum class WarpStatus : uint8_t {
  Running,
  AtBarrier, ///< Has reached a barrier of its block, which says whether it may go on.
  AtCoreBarrier,
  Spawning,
  Retired,
};

struct Warp : WarpState {
  Context *context = nullptr;
  Barriers *barriers = nullptr;
  AddressSpace memory;

  Op *next = nullptr;
  /// Each instruction burns one. The warp gives way at the first control instruction after it has
  /// run out.
  int64_t fuel = 0;
  int64_t fuelWhenCounted = 0;
  WarpStatus status = WarpStatus::Retired;

  /// The operands of wspawn, or in `requestedCount` that of a barrier across cores.
  uint64_t requestedCount = 0;
  uint64_t requestedPc = 0;
  /// The instruction at which it last stopped, to name in a deadlock.
  uint64_t stoppedAt = 0;

  Registers regs;

  /// Brings the counters up to date, which is due before the mask changes.
  void count() {
    const uint64_t executed = fuelWhenCounted - fuel;
    fuelWhenCounted = fuel;
    context->counters += {executed, executed * std::popcount(regs.active)};
  }

  /// A lane's value in any register, whether the lane is active or not.
  uint64_t peek(Reg reg, unsigned lane) const;
};

/// An observer sees each instruction just before it executes. This one compiles to nothing.
struct NoObserver {
  void beforeInstruction(const Warp &, const Op &) {}
};

/// Decodes the instruction if need be, and gets its registers ready.
inline void prepare(Warp &warp, Op &op) {
  if (op.handler == nullptr) [[unlikely]]
    warp.context->code.decode(warp, op);
  Registers &regs = warp.regs;
  if (((regs.missing & (op.reads | op.writes)) | (regs.surplus & op.writes)) != 0) [[unlikely]] {
    warp.context->engine.settle(warp, op.reads, op.writes);
    regs.missing &= ~op.writes;
  }
}

/// Runs the warp up to and including its next control instruction. After a WarpFault, `warp.next`
/// is the instruction at fault.
template <class Observer> void interpret(Warp &warp, Observer &observer) {
  Op *op = warp.next;
  for (bool isLast = false; !isLast; warp.next = op) {
    prepare(warp, *op);
    observer.beforeInstruction(warp, *op);
    --warp.fuel;
    isLast = op->isControl;
    op = op->handler(warp, *op);
  }
}

} // namespace vx::simx
