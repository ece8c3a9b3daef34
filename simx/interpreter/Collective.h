// Votes, shuffles, warp products and CSRs.
#pragma once

#include "simx/interpreter/Operands.h"
#include "simx/interpreter/TileProduct.h"

namespace vx::simx::VX_HOST {

template <Action kAction> Op *vote(Warp &warp, Op &op) {
  warp.regs.setUniform(op.d, voteResult(kAction, readCondition(warp, op.a), warp.mask));
  return op.next;
}

template <class T>
VX_ALWAYS_INLINE void permute(Warp &warp, const Op &op, const Lanes<uint32_t> &sources) {
  const Lanes<T> &values = read<T>(warp, op.a);
  write(warp, op.d, mapLanes<T>([&](unsigned lane) { return values[sources[lane]]; }));
}

template <Action kAction> Op *shuffle(Warp &warp, Op &op) {
  if (warp.regs.form[op.a] == kUniform) {
    warp.regs.setUniform(op.d, warp.regs.base[op.a]);
    return op.next;
  }
  const Lanes<uint32_t> &controls = read<uint32_t>(warp, op.b);
  const LaneMask active = warp.mask;
  const auto sources = mapLanes<uint32_t>(
      [&](unsigned lane) { return shuffleSource(kAction, lane, controls[lane], active); });
  if (fitsNarrow(warp, op.a))
    permute<uint32_t>(warp, op, sources);
  else
    permute<uint64_t>(warp, op, sources);
  return op.next;
}

template <Operation kOperation> Op *product(Warp &warp, Op &op) {
  if (warp.mask != kAllLanes)
    warp.fail(isa::FaultKind::IllegalInstruction);
  Registers &regs = warp.regs;
  const TilePart part = TilePart().withoutZeros([&](unsigned number) {
    const Reg reg = kFirstFloatReg + number;
    return regs.form[reg] == kUniform && static_cast<uint32_t>(regs.base[reg]) == 0;
  });
  for (const unsigned number : SetBits(part.factors() | part.sums()))
    read<uint32_t>(warp, kFirstFloatReg + number);
  multiplyTile<kOperation>(&regs.narrow[kFirstFloatReg], part);
  for (const unsigned reg : SetBits(kTileSumRegs))
    regs.form[reg] = kNarrow;
  return op.next;
}

inline uint64_t readTimingCsr(Warp &warp, isa::Csr csr) {
  if (csr == isa::Csr::ActiveWarps)
    return warp.barriers->live() << (warp.placement.warpSlot - warp.placement.rank);
  if (csr != isa::Csr::Mcycle && csr != isa::Csr::Minstret)
    return 0;
  warp.count();
  return warp.commons->startTime + warp.commons->counters.warpInstructions;
}

inline Op *accessCsr(Warp &warp, Op &op) {
  using isa::Csr;
  const Csr csr{op.instruction.csr};
  // Flags are kept if the region in which the launch starts has a read of them. This one lies in
  // another, and the flags so far are lost.
  if ((csr == Csr::Fflags || csr == Csr::Fcsr) && op.d != kDiscardReg &&
      !warp.commons->tracksFloatFlags)
    warp.fail(isa::FaultKind::IllegalInstruction);

  const Patterned old = isTimingCsr(op.instruction.csr)
                            ? Patterned{kUniform, readTimingCsr(warp, csr)}
                            : warp.patternedCsr(csr);
  warp.updateCsr(op.instruction, old.base, readPerWarp(warp, op.a));
  if (hasPattern(old.form))
    warp.regs.set(op.d, old);
  else
    write(warp, op.d, mapLanes<uint64_t>([&](unsigned lane) { return warp.readCsr(csr, lane); }));
  return op.next;
}

} // namespace vx::simx::VX_HOST
