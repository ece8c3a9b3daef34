// Prints an instruction by filling in the operand text of its row in Instructions.def.
#include "isa/instructions/Disassembler.h"

#include <cinttypes>
#include <cstdio>
#include <utility>

namespace vx::isa {
namespace {

constexpr std::string_view kIntegerNames[kRegisterCount] = {
    "zero", "ra", "sp", "gp", "tp",  "t0",  "t1", "t2", "s0", "s1", "a0",
    "a1",   "a2", "a3", "a4", "a5",  "a6",  "a7", "s2", "s3", "s4", "s5",
    "s6",   "s7", "s8", "s9", "s10", "s11", "t3", "t4", "t5", "t6"};

constexpr std::string_view kFloatNames[kRegisterCount] = {
    "ft0", "ft1", "ft2", "ft3", "ft4",  "ft5",  "ft6", "ft7", "fs0",  "fs1", "fa0",
    "fa1", "fa2", "fa3", "fa4", "fa5",  "fa6",  "fa7", "fs2", "fs3",  "fs4", "fs5",
    "fs6", "fs7", "fs8", "fs9", "fs10", "fs11", "ft8", "ft9", "ft10", "ft11"};

constexpr std::string_view kRoundingNames[] = {"rne", "rtz", "rdn", "rup", "rmm", "", "", "dyn"};
constexpr std::string_view kOrderingSuffixes[] = {"", ".rl", ".aq", ".aqrl"};

constexpr std::pair<uint32_t, std::string_view> kCsrNames[] = {
#define VX_CSR(name, number, text) {number, text},
#include "isa/instructions/Csr.def"
};

std::string hex(uint64_t value, int digits = 1) {
  char text[sizeof "0x0123456789abcdef"];
  std::snprintf(text, sizeof text, "0x%0*" PRIx64, digits, value);
  return text;
}

/// One side of a fence, from the low four bits of `set`.
std::string accessSet(unsigned set) {
  std::string text;
  for (unsigned bit = 0; bit < 4; ++bit)
    if ((set & (8U >> bit)) != 0)
      text += "iorw"[bit];
  return text.empty() ? "0" : text;
}

std::string operand(char letter, const Instruction &instruction, std::optional<uint64_t> pc) {
  const OpcodeInfo &row = infoOf(instruction.opcode);
  const int32_t immediate = instruction.immediate;
  switch (letter) {
  case 'x':
  case 'f':
    return "";
  case 'd':
    return std::string(registerName(row.rd, instruction.rd));
  case 's':
    return std::string(registerName(row.rs1, instruction.rs1));
  case 't':
    return std::string(registerName(row.rs2, instruction.rs2));
  case 'r':
    return std::string(registerName(row.rs3, instruction.rs3));
  case 'i':
  case 'o':
  case 'h':
  case 'z':
    return std::to_string(immediate);
  case 'u':
    return hex(static_cast<uint32_t>(immediate) >> 12);
  case 'b':
  case 'j':
    return pc ? hex(*pc + immediate) : std::to_string(immediate);
  case 'c':
    return std::string(csrName(instruction.csr).value_or(hex(instruction.csr)));
  case 'p':
    return accessSet(immediate >> 4);
  case 'q':
    return accessSet(immediate);
  default:
    return {letter};
  }
}

} // namespace

std::string disassemble(uint32_t word, std::optional<uint64_t> pc) {
  const std::optional<Instruction> instruction = decode(word);
  if (!instruction)
    return ".word " + hex(word, 8);

  const OpcodeInfo &row = infoOf(instruction->opcode);
  std::string text(row.mnemonic);
  if (row.hasField('a'))
    text += kOrderingSuffixes[instruction->immediate];
  if (!row.operands.empty())
    text += ' ';
  for (const char letter : row.operands)
    text += operand(letter, *instruction, pc);

  const auto implied = row.hasField('m') ? RoundingMode::Dynamic : RoundingMode::NearestEven;
  if (instruction->rounding != implied)
    text.append(", ").append(kRoundingNames[static_cast<size_t>(instruction->rounding)]);
  return text;
}

std::string_view registerName(RegisterFile file, unsigned number) {
  return file == RegisterFile::Float ? kFloatNames[number] : kIntegerNames[number];
}

std::optional<std::string_view> csrName(uint32_t number) {
  for (const auto &[candidate, name] : kCsrNames)
    if (candidate == number)
      return name;
  return std::nullopt;
}

} // namespace vx::isa
