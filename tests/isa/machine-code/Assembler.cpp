#include "tests/isa/machine-code/Assembler.h"

#include <stdexcept>

namespace vx::test {

using isa::Opcode;

namespace {

int32_t distance(Assembler::Position from, Assembler::Position to) {
  return static_cast<int32_t>(to - from) * static_cast<int32_t>(isa::kInstructionBytes);
}

int32_t lowTwelve(uint64_t value) { return static_cast<int32_t>(value << 20) >> 20; }

} // namespace

void Assembler::registers(Opcode opcode, uint8_t rd, uint8_t rs1, uint8_t rs2) {
  emit({.opcode = opcode, .rd = rd, .rs1 = rs1, .rs2 = rs2});
}

void Assembler::immediate(Opcode opcode, uint8_t rd, uint8_t rs1, int32_t value) {
  emit({.opcode = opcode, .rd = rd, .rs1 = rs1, .immediate = value});
}

void Assembler::sources(Opcode opcode, uint8_t rs1, uint8_t rs2, int32_t offset) {
  emit({.opcode = opcode, .rs1 = rs1, .rs2 = rs2, .immediate = offset});
}

void Assembler::constant(uint8_t rd, uint64_t value) {
  const int32_t low = lowTwelve(value);
  const int64_t upper = static_cast<int64_t>(value - low) >> 12;
  if (upper != 0) {
    const int zeros = __builtin_ctzll(upper);
    constant(rd, upper >> zeros);
    immediate(Opcode::Slli, rd, rd, 12 + zeros);
  }
  if (upper == 0 || low != 0)
    immediate(Opcode::Addi, rd, upper != 0 ? rd : uint8_t{Zero}, low);
}

void Assembler::readCsr(uint8_t rd, isa::Csr csr) {
  emit({.opcode = Opcode::Csrrs, .rd = rd, .csr = static_cast<uint16_t>(csr)});
}

void Assembler::writeCsr(isa::Csr csr, uint8_t rs1) {
  emit({.opcode = Opcode::Csrrw, .rs1 = rs1, .csr = static_cast<uint16_t>(csr)});
}

Assembler::Position Assembler::branch(Opcode opcode, uint8_t rs1, uint8_t rs2) {
  branchTo(here(), opcode, rs1, rs2);
  return here() - 1;
}

void Assembler::land(Position from) {
  isa::Instruction instruction = isa::decode(code[from]).value_or(isa::Instruction{});
  instruction.immediate = distance(from, here());
  code[from] = isa::encode(instruction);
  if (isa::decode(code[from]) != instruction)
    throw std::out_of_range("a branch is too long");
}

void Assembler::branchTo(Position target, Opcode opcode, uint8_t rs1, uint8_t rs2) {
  emit(
      {.opcode = opcode, .rd = rs1, .rs1 = rs1, .rs2 = rs2, .immediate = distance(here(), target)});
}

void Assembler::address(uint8_t rd, Position target) {
  const int32_t offset = distance(here(), target);
  immediate(Opcode::Auipc, rd, Zero, offset - lowTwelve(offset));
  immediate(Opcode::Addi, rd, rd, lowTwelve(offset));
}

void Assembler::setUpStack(unsigned stackLog2) {
  readCsr(T0, isa::Csr::Mhartid);
  immediate(Opcode::Slli, T0, T0, static_cast<int32_t>(stackLog2));
  readCsr(Sp, isa::Csr::SharedWindowBase);
  registers(Opcode::Sub, Sp, Sp, T0);
}

void Assembler::syncThreads() {
  readCsr(T0, isa::Csr::BlockSlot);
  readCsr(T1, isa::Csr::BlockWarps);
  sources(Opcode::Bar, T0, T1);
}

void Assembler::retire() {
  const Position overWindow = branch(Opcode::Jal);
  branchTo(0, Opcode::Jal);
  land(overWindow);
  for (int i = 0; i < 3; ++i)
    sources(Opcode::Wsync);
  sources(Opcode::Tmc, Zero);
}

} // namespace vx::test
