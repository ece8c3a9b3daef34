#include "tools/vxcheck/checker/Access.h"

#include <algorithm>

namespace vx::check {

Access::Access(const simx::Warp &warp, const simx::Op &op, const Site &notes, const Site &site,
               ThreadId firstThread)
    : warp(warp), op(op), notes(notes), site(site), firstThread(firstThread),
      bytes(bytesOf(op.operation.type)) {
  const simx::Form form = warp.regs.form[op.a];
  if (simx::hasPattern(form) && (warp.mask == model::kAllLanes || form == simx::kUniform)) {
    const simx::Pattern &pattern = warp.commons->patterns[form];
    const uint64_t base = warp.regs.base[op.a] + op.immediate;
    for (unsigned lane = 0; lane < kLanes; ++lane)
      addresses[lane] = base + pattern.offsets[lane];
    lowest = base + pattern.min;
    highest = base + pattern.max;
    isAligned = ((base | pattern.bits) & (bytes - 1)) == 0;
    isRow = pattern.stride == bytes;
    // Unless the addresses wrap around.
    if (lowest <= highest)
      return;
  }

  addresses = warp.activeValues(op.a);
  uint64_t least = ~uint64_t{0}, most = 0, bits = 0;
  for (const unsigned lane : SetBits(warp.mask)) {
    const uint64_t address = addresses[lane] += op.immediate;
    least = std::min(least, address);
    most = std::max(most, address);
    bits |= address;
  }
  lowest = least;
  highest = most;
  isAligned = (bits & (bytes - 1)) == 0;
  isRow = false;
}

LaneMask Access::lanesBelow(uint64_t begin, uint64_t distance) const {
  LaneMask within = 0;
  for (const unsigned lane : SetBits(warp.mask))
    within |= LaneMask{addresses[lane] - begin < distance} << lane;
  return within;
}

Lanes<uint64_t> valuesOf(const simx::Warp &warp, simx::Reg reg) {
  if ((warp.regs.missing & simx::setOf(reg)) == 0)
    return warp.activeValues(reg);
  Lanes<uint64_t> values{};
  for (const unsigned lane : SetBits(warp.mask))
    values[lane] = warp.peek(reg, lane);
  return values;
}

std::string describeAccess(std::string_view action, unsigned bytes) {
  return std::string(action) + " of " + countOf(bytes, "byte");
}

std::string describe(const Access &access) {
  if (access.isAtomic() || access.notes.has(isa::NoteKind::Atomic))
    return describeAccess("atomic access", access.bytes);
  return describeAccess(access.writes() ? "write" : "read", access.bytes);
}

} // namespace vx::check
