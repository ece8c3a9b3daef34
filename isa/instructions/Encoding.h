// The fixed bits of each row of Instructions.def. Device code includes this file too, so it uses no
// C++ library.
#pragma once

#include <stdint.h>

namespace vx::isa {

/// The bits of the word that a row's encoding marks with `letter`.
constexpr uint32_t bitsMarked(const char *encoding, char letter) {
  uint32_t bits = 0;
  for (; *encoding != 0; ++encoding)
    if (*encoding != ' ')
      bits = bits << 1 | (*encoding == letter ? 1 : 0);
  return bits;
}

/// A word in the fields of the R format, which is how the assembler's `.insn` wants it.
struct RFields {
  uint32_t word;

  constexpr uint32_t opcode() const { return word & 0x7F; }
  constexpr uint32_t rd() const { return word >> 7 & 0x1F; }
  constexpr uint32_t funct3() const { return word >> 12 & 0x7; }
  constexpr uint32_t rs1() const { return word >> 15 & 0x1F; }
  constexpr uint32_t rs2() const { return word >> 20 & 0x1F; }
  constexpr uint32_t funct7() const { return word >> 25; }
};

/// Each instruction with all its operands zero, such as kFaddS.
namespace words {
#define VX_INSN(name, mnemonic, encoding, ...)                                                     \
  inline constexpr RFields k##name{bitsMarked(encoding, '1')};
#include "isa/instructions/Instructions.def"
} // namespace words

} // namespace vx::isa
