#include "simx/engine/Warp.h"

#include "isa/model/Semantics.h"

namespace vx::simx {

void Warp::place(const Grid &launchGrid, Placement where, AddressSpace view) {
  WarpState::place(launchGrid, where);
  memory = view;
  sharedWindow = {sharedBase(), grid->sharedBytes, memory.shared};
  // With many cores and large stacks, the last harts' lie outside the window and do not exist.
  const bool hasStacks = isStackAddress(stackBottom(*this, kLanes - 1));
  stackWindow = {stackBottom(*this, 0), hasStacks ? grid->stackBytes() : 0, memory.stackRows};
  stackForm = commons->stackForm;
  for (size_t i = 0; i < steadyCsrs.size(); ++i)
    steadyCsrs[i] = patternedCsr(kSteadyCsrs[i]);
  next = &commons->code.at(grid->startAddress);
  regs.reset();
}

Patterned Warp::patternedCsr(isa::Csr csr) const {
  if (!isThreadId(csr))
    return {differsByLane(csr) ? commons->laneIdForm : kUniform, readCsr(csr, 0)};
  // Only wspawn starts warps beyond the block's own.
  if (placement.rank >= commons->threadIds.size())
    return {kWide, 0};
  return commons->threadIds[placement.rank][axisOf(csr, isa::Csr::ThreadIdX)];
}

uint64_t Warp::peek(Reg reg, unsigned lane) const {
  if (setOf(reg) != 0) {
    const bool isSettled = ((regs.missing | regs.surplus) & setOf(reg)) == 0;
    if (!contains(isSettled ? regs.active : regs.held[reg], lane))
      return regs.parked[reg][lane];
  }
  const Form form = regs.form[reg];
  if (hasPattern(form))
    return regs.base[reg] + commons->patterns[form].offsets[lane];
  if (form == kNarrow)
    return extend(isFloatReg(reg) ? Type::F32 : Type::I32, regs.narrow[reg][lane]);
  return regs.wide[reg][lane];
}

Lanes<uint64_t> Warp::activeValues(Reg reg) const {
  const Form form = regs.form[reg];
  if (form == kWide)
    return regs.wide[reg];
  Lanes<uint64_t> values;
  if (form == kNarrow) {
    const Type type = isFloatReg(reg) ? Type::F32 : Type::I32;
    for (unsigned lane = 0; lane < kLanes; ++lane)
      values[lane] = extend(type, regs.narrow[reg][lane]);
  } else {
    const Lanes<uint64_t> &offsets = commons->patterns[form].offsets;
    for (unsigned lane = 0; lane < kLanes; ++lane)
      values[lane] = regs.base[reg] + offsets[lane];
  }
  return values;
}

} // namespace vx::simx
