// Vortex's own instructions for a stock RISC-V assembler, which knows none of their mnemonics.
#pragma once

#include "isa/instructions/Instruction.h"

#include <string>
#include <vector>

namespace vx::isa {

/// Whether the row is one of Vortex's, and not standard RISC-V.
constexpr bool isVortexOnly(const OpcodeInfo &row) {
  return RFields{row.match}.opcode() == words::kTmc.opcode();
}

/// One of those as an `.insn` line, which ends in commentOf(opcode). `registers` has a text, such
/// as "a0" or "$1", for each of rd, rs1 and rs2 that the row has.
std::string assemblyOf(Opcode opcode, const std::vector<std::string_view> &registers);

/// The mnemonic as a comment, such as "# split".
std::string commentOf(Opcode opcode);

} // namespace vx::isa
