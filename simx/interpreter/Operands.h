// Reads a register of any form as a vector, and writes one.
#pragma once

#include "simx/interpreter/Vectors.h"

namespace vx::simx::VX_HOST {

[[gnu::noinline]] inline void fillNarrow(Warp &warp, Reg reg) {
  Registers &regs = warp.regs;
  if (regs.form[reg] == kWide) {
    regs.narrow[reg] = mapLanes<uint32_t>([&](unsigned lane) { return regs.wide[reg][lane]; });
    return;
  }
  const auto base = static_cast<uint32_t>(regs.base[reg]);
  const Pattern &pattern = warp.commons->patterns[regs.form[reg]];
  regs.narrow[reg] =
      mapLanes<uint32_t>([&](unsigned lane) { return base + pattern.lowWords[lane]; });
}

VX_ALWAYS_INLINE Lanes<uint64_t> widened(const Warp &warp, Reg reg) {
  const Registers &regs = warp.regs;
  if (regs.form[reg] == kNarrow) {
    const uint64_t box = isFloatReg(reg) ? extend(Type::F32, 0) : 0;
    return mapLanes<uint64_t>(
        [&](unsigned lane) { return extend(Type::I32, regs.narrow[reg][lane]) | box; });
  }
  const uint64_t base = regs.base[reg];
  const Pattern &pattern = warp.commons->patterns[regs.form[reg]];
  return mapLanes<uint64_t>([&](unsigned lane) { return base + pattern.offsets[lane]; });
}

[[gnu::noinline]] inline void fillWide(Warp &warp, Reg reg) {
  warp.regs.wide[reg] = widened(warp, reg);
}

/// All of each lane for uint64_t, or its low word for uint32_t.
template <class T> VX_ALWAYS_INLINE const Lanes<T> &read(Warp &warp, Reg reg) {
  if constexpr (sizeof(T) == sizeof(uint32_t)) {
    if (warp.regs.form[reg] != kNarrow)
      fillNarrow(warp, reg);
    return warp.regs.narrow[reg];
  } else {
    if (warp.regs.form[reg] != kWide)
      fillWide(warp, reg);
    return warp.regs.wide[reg];
  }
}

VX_ALWAYS_INLINE void write(Warp &warp, Reg reg, const Lanes<uint32_t> &values) {
  warp.regs.narrow[reg] = values;
  warp.regs.form[reg] = kNarrow;
}

VX_ALWAYS_INLINE void write(Warp &warp, Reg reg, const Lanes<uint64_t> &values) {
  warp.regs.wide[reg] = values;
  warp.regs.form[reg] = kWide;
}

/// Whether an integer register's low words, sign-extended, are known to be all of it.
VX_ALWAYS_INLINE bool fitsNarrow(const Warp &warp, Reg reg) {
  const Form form = warp.regs.form[reg];
  if (!hasPattern(form))
    return form == kNarrow;
  const Pattern &pattern = warp.commons->patterns[form];
  const uint64_t lowest = warp.regs.base[reg] + pattern.min - INT32_MIN;
  return pattern.span() <= UINT32_MAX && lowest <= UINT32_MAX - pattern.span();
}

/// An operand that is one value for the whole warp.
VX_ALWAYS_INLINE uint64_t readPerWarp(const Warp &warp, Reg reg) {
  return warp.regs.form[reg] == kUniform ? warp.regs.base[reg]
                                         : warp.peek(reg, highestLane(warp.mask));
}

/// The active lanes in which bit 0 is set.
VX_ALWAYS_INLINE LaneMask readCondition(Warp &warp, Reg reg) {
  if (warp.regs.form[reg] == kUniform)
    return (warp.regs.base[reg] & 1) != 0 ? warp.mask : 0;
  return warp.mask & lanesWhere((asVector(read<uint32_t>(warp, reg)) & 1) != 0);
}

/// Writes values that may have had a cheaper form before they went through memory, and finds that
/// form again. `guess` is a pattern to try.
inline void writeCompactly(Warp &warp, Reg reg, const Lanes<uint64_t> &values, Form guess) {
  const unsigned first = lowestLane(warp.mask);
  const auto tryPattern = [&](Form form) {
    const Lanes<uint64_t> &offsets = warp.commons->patterns[form].offsets;
    const uint64_t base = values[first] - offsets[first];
    warp.regs.set(reg, {form, base});
    return holdsForAll(warp.mask, asVector(values) == asVector(offsets) + base);
  };
  if (tryPattern(kUniform) || (guess != kUniform && !isFloatReg(reg) && tryPattern(guess)))
    return;

  // Less this bias, the values that a narrow register can hold are those of 32 bits.
  const uint64_t bias = isFloatReg(reg) ? extend(Type::F32, 0) : uint64_t{0} + INT32_MIN;
  if (holdsForAll(warp.mask, (asVector(values) - bias) >> 32 == 0))
    write(warp, reg, mapLanes<uint32_t>([&](unsigned lane) { return values[lane]; }));
  else
    write(warp, reg, values);
}

} // namespace vx::simx::VX_HOST
