// Instructions as text, in the syntax of LLVM's assembler and without pseudo-instructions.
#pragma once

#include "isa/instructions/Instruction.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace vx::isa {

/// Such as "lw a0, 8(sp)", or ".word 0x0000000f" if the word is illegal. With the word's address
/// in `pc`, a branch or jump shows its target; without, its offset.
std::string disassemble(uint32_t word, std::optional<uint64_t> pc = std::nullopt);

/// The ABI's name for a register, such as "a0" or "ft3".
std::string_view registerName(RegisterFile file, unsigned number);

/// The name in Csr.def, or nothing if there is no such CSR.
std::optional<std::string_view> csrName(uint32_t number);

} // namespace vx::isa
