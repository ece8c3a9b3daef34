// Keeps the values of inactive lanes safe from instructions that write all lanes. Registers.h
// describes the scheme.
#pragma once

#include "simx/interpreter/Operands.h"

namespace vx::simx::VX_HOST {

VX_ALWAYS_INLINE void park(Warp &warp, Reg reg, LaneMask lanes) {
  Registers &regs = warp.regs;
  const Form form = regs.form[reg];
  if (hasPattern(form) && form != kUniform)
    regs.parkedForm[reg] = form;
  storeLanes(&regs.parked[reg], form == kWide ? regs.wide[reg] : widened(warp, reg), lanes);
}

inline void settle(Warp &warp, RegSet reads, RegSet writes) {
  Registers &regs = warp.regs;
  const RegSet incomplete = regs.missing & reads;
  for (const unsigned reg : SetBits(incomplete)) {
    park(warp, reg, regs.held[reg]);
    writeCompactly(warp, reg, regs.parked[reg], regs.parkedForm[reg]);
  }
  regs.missing &= ~incomplete;
  regs.surplus &= ~incomplete;

  for (const unsigned reg : SetBits(regs.surplus & writes)) {
    park(warp, reg, regs.held[reg] & ~regs.active);
    regs.held[reg] &= regs.active;
  }
  regs.surplus &= ~writes;
}

inline void dropPatterns(Warp &warp, RegSet registers) {
  for (const unsigned reg : SetBits(registers)) {
    if (!hasPattern(warp.regs.form[reg]))
      continue;
    const uint64_t base = warp.regs.base[reg];
    if (isFloatReg(reg) ? extend(Type::F32, base) == base : fitsNarrow(warp, reg))
      write(warp, reg, read<uint32_t>(warp, reg));
    else
      write(warp, reg, read<uint64_t>(warp, reg));
  }
}

inline void setMask(Warp &warp, LaneMask mask) {
  Registers &regs = warp.regs;
  warp.mask = mask;
  if (mask == regs.active)
    return;
  warp.count();

  const RegSet unsettled = regs.missing | regs.surplus;
  regs.missing = regs.surplus = 0;
  // A register file has as many registers as a warp has lanes, so it fills one vector.
  static_assert(isa::kRegisterCount == kLanes);
  for (const Reg first : {Reg{0}, kFirstFloatReg}) {
    const auto recorded =
        __builtin_bit_cast(Vector<bool>, static_cast<uint32_t>(unsettled >> first));
    Vector<LaneMask> vector;
    std::memcpy(&vector, &regs.held[first], sizeof vector);
    vector = recorded ? vector : Vector<LaneMask>(regs.active);
    std::memcpy(&regs.held[first], &vector, sizeof vector);

    const auto held = __builtin_bit_cast(Lanes<LaneMask>, vector);
    const auto lacks = [&](unsigned reg) { return (mask & ~held[reg]) != 0; };
    const auto exceeds = [&](unsigned reg) { return (held[reg] & ~mask) != 0; };
    regs.missing |= RegSet{lanesWhere<LaneMask>(lacks)} << first;
    regs.surplus |= RegSet{lanesWhere<LaneMask>(exceeds)} << first;
  }
  regs.missing &= ~RegSet{1};
  regs.surplus &= ~RegSet{1};
  regs.active = mask;
}

} // namespace vx::simx::VX_HOST
