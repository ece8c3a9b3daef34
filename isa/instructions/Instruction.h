// The instruction table of Instructions.def as data, and the decoder that it drives.
#pragma once

#include "isa/instructions/Encoding.h"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace vx::isa {

inline constexpr unsigned kInstructionBytes = 4;
inline constexpr unsigned kRegisterCount = 32;

enum class Opcode : uint8_t {
#define VX_INSN(name, ...) name,
#include "isa/instructions/Instructions.def"
};

enum class RoundingMode : uint8_t {
  NearestEven,
  TowardZero,
  Down,
  Up,
  NearestAway,
  Dynamic = 7, ///< The mode in the CSR frm.
};

enum class RegisterFile : uint8_t { None, Integer, Float };

/// One row of the table.
struct OpcodeInfo {
  Opcode opcode;
  std::string_view name;
  std::string_view mnemonic;
  std::string_view encoding;
  std::string_view operands;
  // NOLINTBEGIN(bugprone-suspicious-stringview-data-usage): the table holds literals
  /// A word is of this row if `(word & mask) == match`, and of no earlier row.
  uint32_t mask = bitsMarked(encoding.data(), '0') | bitsMarked(encoding.data(), '1');
  uint32_t match = bitsMarked(encoding.data(), '1');
  // NOLINTEND(bugprone-suspicious-stringview-data-usage)
  RegisterFile rd = fileOf('d');
  RegisterFile rs1 = fileOf('s');
  RegisterFile rs2 = fileOf('t');
  RegisterFile rs3 = fileOf('r');

  constexpr bool hasField(char letter) const {
    return encoding.find(letter) != std::string_view::npos;
  }

  constexpr RegisterFile fileOf(char letter) const {
    const size_t position = operands.find(letter);
    if (position == std::string_view::npos)
      return RegisterFile::None;
    return operands[position - 1] == 'f' ? RegisterFile::Float : RegisterFile::Integer;
  }
};

/// Indexed by Opcode.
inline constexpr OpcodeInfo kOpcodes[] = {
#define VX_INSN(name, mnemonic, encoding, operands, ...)                                           \
  {Opcode::name, #name, mnemonic, encoding, operands},
#include "isa/instructions/Instructions.def"
};

constexpr const OpcodeInfo &infoOf(Opcode opcode) { return kOpcodes[static_cast<size_t>(opcode)]; }

/// A decoded instruction. A field that its row lacks is zero.
struct Instruction {
  Opcode opcode{};
  uint8_t rd = 0;
  uint8_t rs1 = 0;
  uint8_t rs2 = 0;
  uint8_t rs3 = 0;
  RoundingMode rounding = RoundingMode::NearestEven;
  uint16_t csr = 0;
  /// Sign-extended and in place: lui's has 12 low zeros. For an atomic, acquire << 1 | release;
  /// for a fence, predecessors << 4 | successors.
  int32_t immediate = 0;

  bool operator==(const Instruction &) const = default;
};

/// Nothing for an illegal word, which includes one with a reserved rounding mode.
std::optional<Instruction> decode(uint32_t word);

/// The inverse of decode. It drops what does not fit the row's fields.
uint32_t encode(const Instruction &instruction);

} // namespace vx::isa
