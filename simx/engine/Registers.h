// A warp's registers as the engine holds them: each has a Form, and a base or a vector to match.
//
// Instructions write all 32 lanes and ignore the mask, so a register keeps a cheap form even in
// divergent code. The values of inactive lanes are moved out of the way first, to `parked`, and
// are brought back when an instruction reads them. Two sets of registers say when either is due.
#pragma once

#include "simx/engine/Pattern.h"

#include "isa/instructions/Instruction.h"
#include "isa/instructions/Tile.h"

namespace vx::simx {

/// Integer registers, then float registers, then two that only the engine knows.
using Reg = uint8_t;
inline constexpr Reg kFirstFloatReg = isa::kRegisterCount;
inline constexpr Reg kArchitecturalRegs = 2 * isa::kRegisterCount;
inline constexpr Reg kDiscardReg = kArchitecturalRegs;       ///< Takes writes to x0.
inline constexpr Reg kImmediateReg = kArchitecturalRegs + 1; ///< Always uniform.
inline constexpr Reg kRegCount = kArchitecturalRegs + 2;

constexpr Reg regOf(isa::RegisterFile file, unsigned number) {
  return file == isa::RegisterFile::Float ? kFirstFloatReg + number : number;
}

constexpr bool isFloatReg(Reg reg) { return kFirstFloatReg <= reg && reg < kArchitecturalRegs; }

/// A bit for each architectural register. That of x0 is never set.
using RegSet = uint64_t;

constexpr RegSet setOf(Reg reg) {
  return reg != 0 && reg < kArchitecturalRegs ? RegSet{1} << reg : 0;
}

/// What a warp product reads, and what it writes.
inline constexpr RegSet kTileRegs = RegSet{isa::tile::kRegisters} << kFirstFloatReg;
inline constexpr RegSet kTileSumRegs = RegSet{isa::tile::maskOf(isa::tile::kC)} << kFirstFloatReg;

struct Registers {
  /// The lanes for which the two sets below were worked out: the warp's last mask other than 0.
  LaneMask active;
  uint32_t activeCount;
  RegSet missing; ///< Some of their active lanes are parked.
  RegSet surplus; ///< Some of their inactive lanes are not parked.

  /// A float register's only pattern is kUniform.
  alignas(64) std::array<Form, kRegCount> form;
  std::array<uint64_t, kRegCount> base;
  /// The lanes that are not parked, for a register in either set. For others they are `active`.
  alignas(64) std::array<LaneMask, kArchitecturalRegs> held;
  /// The pattern that a register had when it was last parked, which it may well come back with.
  std::array<Form, kArchitecturalRegs> parkedForm;

  /// A register's vector in a form that it does not have is scratch space.
  alignas(64) std::array<Lanes<uint32_t>, kRegCount> narrow;
  std::array<Lanes<uint64_t>, kRegCount> wide;
  std::array<Lanes<uint64_t>, kArchitecturalRegs> parked;

  /// Zeroes every register, without touching the vectors.
  void reset() {
    active = kAllLanes;
    activeCount = kLanes;
    missing = surplus = 0;
    form.fill(kUniform);
    base.fill(0);
    parkedForm.fill(kUniform);
  }

  Patterned patterned(Reg reg) const { return {form[reg], base[reg]}; }

  void set(Reg reg, Patterned value) {
    form[reg] = value.form;
    base[reg] = value.base;
  }
  void setUniform(Reg reg, uint64_t value) { set(reg, {kUniform, value}); }
};

} // namespace vx::simx
