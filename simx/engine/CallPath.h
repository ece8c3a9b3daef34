// A digest of the calls that a warp is in. Translated code has a copy of a function for each chain
// of calls that leads to it, and this tells a warp which copy is its own.
#pragma once

#include "simx/engine/Registers.h"

namespace vx::simx {

inline constexpr Reg kReturnAddressReg = 1;
inline constexpr Reg kStackPointerReg = 2;

inline constexpr uint64_t kCallPathFactor = 0x9E3779B97F4A7C15;
inline constexpr uint64_t kCallPathInverse = 0xF1DE83E19937733D;
static_assert(kCallPathFactor * kCallPathInverse == 1);

/// `returnSite` counts from the launch's start address.
constexpr uint64_t enterCall(uint64_t path, uint64_t returnSite) {
  return (path ^ returnSite) * kCallPathFactor;
}

constexpr uint64_t leaveCall(uint64_t path, uint64_t returnSite) {
  return (path * kCallPathInverse) ^ returnSite;
}

/// Of jal and jalr.
constexpr bool isCall(const isa::Instruction &jump) { return jump.rd == kReturnAddressReg; }
constexpr bool isReturn(const isa::Instruction &jump) {
  return jump.rd == 0 && jump.rs1 == kReturnAddressReg;
}

} // namespace vx::simx
