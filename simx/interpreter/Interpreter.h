// Picks the handler for each row of the instruction table, at compile time.
#pragma once

#include "simx/interpreter/Collective.h"
#include "simx/interpreter/Control.h"
#include "simx/interpreter/Float.h"
#include "simx/interpreter/Integer.h"
#include "simx/interpreter/Memory.h"

#include <utility>

namespace vx::simx::VX_HOST {

/// Every instruction has completed before the next one starts, so wsync has nothing to wait for.
inline Op *drain(Warp & /*warp*/, Op &op) { return op.next; }

constexpr Handler plainHandler(Action action) {
  // clang-format off
  switch (action) {
  case Action::LoadReserved:
  case Action::StoreConditional: return atomicLaneByLane;
  case Action::Jal:              return jump;
  case Action::Jalr:             return jumpThroughRegister;
  case Action::Ecall:
  case Action::Ebreak:           return enterTrap;
  case Action::Mret:             return leaveTrap;
  case Action::Tmc:              return setLanes;
  case Action::Split:            return split<false>;
  case Action::SplitN:           return split<true>;
  case Action::Join:             return join;
  case Action::Pred:             return predicate<false>;
  case Action::PredN:            return predicate<true>;
  case Action::Wspawn:           return spawn;
  case Action::Bar:              return barrier<Action::Bar>;
  case Action::BarArrive:        return barrier<Action::BarArrive>;
  case Action::BarWait:          return barrier<Action::BarWait>;
  case Action::Fence:            return fence;
  case Action::Wsync:            return drain;
  case Action::CsrWrite:
  case Action::CsrSet:
  case Action::CsrClear:         return accessCsr;
  default:                       __builtin_unreachable();
  }
  // clang-format on
}

template <Operation kOperation> constexpr Handler handlerFor() {
  constexpr Action kAction = kOperation.action;
  if constexpr (kOperation.isIntegerArithmetic())
    return integerArithmetic<kOperation>;
  else if constexpr (kOperation.isFloatArithmetic())
    return floatHandler<kOperation>();
  else if constexpr (kAction == Action::Load)
    return load<kOperation>;
  else if constexpr (kAction == Action::Store)
    return store<bytesOf(kOperation.type)>;
  else if constexpr (kOperation.isIn(Action::AmoSwap, Action::AmoCas))
    return atomic<kOperation>;
  else if constexpr (kOperation.isBranch())
    return branch<kAction>;
  else if constexpr (kOperation.isVote())
    return vote<kAction>;
  else if constexpr (kOperation.isShuffle())
    return shuffle<kAction>;
  else if constexpr (kOperation.isWarpProduct())
    return product<kOperation>;
  else
    return plainHandler(kAction);
}

consteval Engine makeEngine(const char *name) noexcept {
  return [name]<size_t... kRows>(std::index_sequence<kRows...>) {
    return Engine{name, {handlerFor<kOperations[kRows]>()...}, settle, setMask};
  }(std::make_index_sequence<kOperations.size()>());
}

} // namespace vx::simx::VX_HOST
