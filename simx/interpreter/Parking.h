// Keeps the values of inactive lanes safe from instructions that write all lanes. Registers.h
// describes the scheme.
#pragma once

#include "simx/interpreter/Operands.h"

namespace vx::simx::VX_HOST {

/// Rewrites every parked lane, since a load would have to wait for a masked store to retire.
VX_ALWAYS_INLINE void park(Warp &warp, Reg reg, LaneMask lanes) {
  Registers &regs = warp.regs;
  const Form form = regs.form[reg];
  if (hasPattern(form) && form != kUniform)
    regs.parkedForm[reg] = form;
  regs.parked[reg] =
      select(lanes, form == kWide ? regs.wide[reg] : widened(warp, reg), regs.parked[reg]);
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
    const auto held = select(static_cast<uint32_t>(unsettled >> first),
                             loadLanes<LaneMask>(&regs.held[first], kAllLanes),
                             mapLanes<LaneMask>([&](unsigned) { return regs.active; }));
    storeLanes(&regs.held[first], held, kAllLanes);
    regs.missing |= RegSet{lanesWhere((~asVector(held) & mask) != 0)} << first;
    regs.surplus |= RegSet{lanesWhere((asVector(held) & ~mask) != 0)} << first;
  }
  regs.missing &= ~RegSet{1};
  regs.surplus &= ~RegSet{1};
  regs.active = mask;
  regs.activeCount = std::popcount(mask);
}

} // namespace vx::simx::VX_HOST
