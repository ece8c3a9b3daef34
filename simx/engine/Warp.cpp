#include "simx/engine/Warp.h"

#include "simx/model/Semantics.h"

namespace vx::simx {

uint64_t Warp::peek(Reg reg, unsigned lane) const {
  if (setOf(reg) != 0) {
    const bool isSettled = ((regs.missing | regs.surplus) & setOf(reg)) == 0;
    if (!contains(isSettled ? regs.active : regs.held[reg], lane))
      return regs.parked[reg][lane];
  }
  const Form form = regs.form[reg];
  if (hasPattern(form))
    return regs.base[reg] + context->patterns[form].offsets[lane];
  if (form == kNarrow)
    return extend(isFloatReg(reg) ? Type::F32 : Type::I32, regs.narrow[reg][lane]);
  return regs.wide[reg][lane];
}

} // namespace vx::simx
