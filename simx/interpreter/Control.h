// Branches, changes of the mask and barriers.
#pragma once

#include "simx/interpreter/Parking.h"

namespace vx::simx::VX_HOST {

/// The instruction at `pc`, which is probably where `op` went last time.
VX_ALWAYS_INLINE Op *targetAt(Warp &warp, Op &op, uint64_t pc) {
  if (op.target == nullptr || op.target->pc != pc)
    op.target = &warp.commons->code.at(pc);
  return op.target;
}

/// Goes on at `next` with the lanes in `mask`, or retires the warp if there are none.
VX_ALWAYS_INLINE Op *continueWith(Warp &warp, Op &op, LaneMask mask, Op *next) {
  if (mask == 0) {
    warp.status = WarpStatus::Retired;
    return targetAt(warp, op, op.next->pc - kDispatchWindowBytes);
  }
  if (mask != warp.mask)
    setMask(warp, mask);
  return next;
}

VX_ALWAYS_INLINE Op *continueWith(Warp &warp, Op &op, Continuation continuation) {
  Op *next = continuation.pc == op.next->pc ? op.next : targetAt(warp, op, continuation.pc);
  return continueWith(warp, op, continuation.mask, next);
}

template <Action kAction, class T> VX_ALWAYS_INLINE LaneMask lanesTaking(Warp &warp, const Op &op) {
  const Lanes<T> &a = read<T>(warp, op.a);
  const Lanes<T> &b = read<T>(warp, op.b);
  const auto taken =
      mapLanes<T>([&](unsigned lane) { return isBranchTaken(kAction, a[lane], b[lane]); });
  return lanesWhere(asVector(taken) != 0);
}

template <Action kAction> [[gnu::noinline]] Op *branchOnLanes(Warp &warp, Op &op) {
  const bool isNarrow = fitsNarrow(warp, op.a) && fitsNarrow(warp, op.b);
  const LaneMask taking = warp.mask & (isNarrow ? lanesTaking<kAction, uint32_t>(warp, op)
                                                : lanesTaking<kAction, uint64_t>(warp, op));
  if (taking != 0 && taking != warp.mask)
    warp.fail(isa::FaultKind::DivergentBranch);
  return taking != 0 ? op.target : op.next;
}

template <Action kAction> Op *branch(Warp &warp, Op &op) {
  const Registers &regs = warp.regs;
  if ((regs.form[op.a] | regs.form[op.b]) != kUniform)
    return branchOnLanes<kAction>(warp, op);
  return isBranchTaken(kAction, regs.base[op.a], regs.base[op.b]) ? op.target : op.next;
}

VX_ALWAYS_INLINE void link(Warp &warp, const Op &op) {
  warp.regs.setUniform(op.d, op.next->pc);
  if (isCall(op.instruction))
    warp.callPath = enterCall(warp.callPath, op.next->pc - warp.grid->startAddress);
}

inline Op *jump(Warp &warp, Op &op) {
  link(warp, op);
  return op.target;
}

inline Op *jumpThroughRegister(Warp &warp, Op &op) {
  const auto targetFrom = [&](auto base) { return (base + op.immediate) & ~uint64_t{1}; };
  const uint64_t target = targetFrom(readPerWarp(warp, op.a));
  if (warp.regs.form[op.a] != kUniform &&
      !holdsForAll(warp.mask, targetFrom(asVector(read<uint64_t>(warp, op.a))) == target))
    warp.fail(isa::FaultKind::DivergentBranch);
  link(warp, op);
  if (isReturn(op.instruction))
    warp.callPath = leaveCall(warp.callPath, target - warp.grid->startAddress);
  else if ((op.target == nullptr || op.target->pc != target) && target != warp.grid->kernelEntry)
    warp.commons->code.noteTarget(op, target);
  return targetAt(warp, op, target);
}

inline Op *enterTrap(Warp &warp, Op &op) {
  return continueWith(warp, op, warp.enterTrap(op.operation.action, op.pc));
}

inline Op *leaveTrap(Warp &warp, Op &op) {
  return continueWith(warp, op, {warp.trap.mask, warp.trap.pc});
}

inline Op *setLanes(Warp &warp, Op &op) {
  return continueWith(warp, op, readPerWarp(warp, op.a), op.next);
}

template <bool kNegated> Op *split(Warp &warp, Op &op) {
  const LaneMask ayes = readCondition(warp, op.a) ^ (kNegated ? warp.mask : 0);
  const uint32_t depth = warp.depth;
  warp.regs.setUniform(op.d, depth);
  const LaneMask first = warp.split(ayes, op.next->pc);
  if (warp.depth != depth)
    warp.partings[depth] = {first, warp.callPath};
  return continueWith(warp, op, first, op.next);
}

inline Op *join(Warp &warp, Op &op) {
  const uint64_t token = readPerWarp(warp, op.a);
  return token == warp.depth ? op.next : continueWith(warp, op, warp.join(token, op.next->pc));
}

template <bool kNegated> Op *predicate(Warp &warp, Op &op) {
  const LaneMask ayes = readCondition(warp, op.a) ^ (kNegated ? warp.mask : 0);
  return continueWith(warp, op, ayes != 0 ? ayes : readPerWarp(warp, op.b), op.next);
}

inline Op *spawn(Warp &warp, Op &op) {
  warp.requestedCount = readPerWarp(warp, op.a);
  warp.requestedPc = readPerWarp(warp, op.b);
  warp.stoppedAt = op.pc;
  warp.status = WarpStatus::Spawning;
  return op.next;
}

template <Action kAction> Op *barrier(Warp &warp, Op &op) {
  const auto request =
      BarrierRequest::parse(warp, kAction, readPerWarp(warp, op.a), readPerWarp(warp, op.b));
  const unsigned rank = warp.placement.rank;
  warp.stoppedAt = op.pc;
  warp.pace = {};
  if (request.acrossCores) {
    warp.requestedCount = request.operand;
    warp.status = WarpStatus::AtCoreBarrier;
    return op.next;
  }

  if (kAction == Action::BarArrive) {
    warp.regs.setUniform(op.d, warp.barriers->arrive(request, rank, false) ? 1 : 0);
    return op.next;
  }
  if (kAction == Action::Bar)
    warp.barriers->arrive(request, rank, true);
  else
    warp.barriers->wait(request, rank);
  warp.status = WarpStatus::AtBarrier;
  return op.next;
}

} // namespace vx::simx::VX_HOST
