// Builds machine code for tests, one instruction at a time.
#pragma once

#include "isa/instructions/Csr.h"
#include "isa/instructions/Instruction.h"

#include <vector>

namespace vx::test {

// clang-format off
enum Register : uint8_t {
  Zero, Ra, Sp, Gp, Tp, T0, T1, T2, S0, S1, A0, A1, A2, A3, A4, A5, A6, A7,
  S2, S3, S4, S5, S6, S7, S8, S9, S10, S11, T3, T4, T5, T6,
};
// clang-format on

class Assembler {
public:
  /// The number of an instruction.
  using Position = size_t;

  const std::vector<uint32_t> &words() const { return code; }
  Position here() const { return code.size(); }

  void word(uint32_t bits) { code.push_back(bits); }
  void emit(const isa::Instruction &instruction) { word(isa::encode(instruction)); }

  /// Each takes the operands that its name says; an instruction ignores those that it lacks.
  void registers(isa::Opcode opcode, uint8_t rd, uint8_t rs1 = Zero, uint8_t rs2 = Zero);
  void immediate(isa::Opcode opcode, uint8_t rd, uint8_t rs1, int32_t value);
  void sources(isa::Opcode opcode, uint8_t rs1 = Zero, uint8_t rs2 = Zero, int32_t offset = 0);

  void constant(uint8_t rd, uint64_t value);
  void readCsr(uint8_t rd, isa::Csr csr);
  void writeCsr(isa::Csr csr, uint8_t rs1);

  /// A branch or jump forwards, to wherever `land` is called. For jal, `rs1` is the link register.
  Position branch(isa::Opcode opcode, uint8_t rs1 = Zero, uint8_t rs2 = Zero);
  void land(Position from);
  void branchTo(Position target, isa::Opcode opcode, uint8_t rs1 = Zero, uint8_t rs2 = Zero);
  /// Puts the address of an instruction in rd, with two instructions.
  void address(uint8_t rd, Position target);

  /// Points sp at the top of the hart's stack. Overwrites t0.
  void setUpStack(unsigned stackLog2);
  /// All warps of the block meet. Overwrites t0 and t1.
  void syncThreads();
  /// Ends the warp, in a way that sends the slot's next warp to the first instruction.
  void retire();

private:
  std::vector<uint32_t> code;
};

} // namespace vx::test
