#include "isa/instructions/Assembly.h"

#include <cassert>

namespace vx::isa {

std::string assemblyOf(Opcode opcode, const std::vector<std::string_view> &registers) {
  const OpcodeInfo &row = infoOf(opcode);
  assert(isVortexOnly(row));
  const RFields fixed{row.match};
  std::string text = ".insn r " + std::to_string(fixed.opcode()) + ", " +
                     std::to_string(fixed.funct3()) + ", " + std::to_string(fixed.funct7());

  // A field that holds no register tells rows apart, but `.insn` takes it as a register too.
  const std::pair<RegisterFile, uint32_t> fields[] = {
      {row.rd, fixed.rd()}, {row.rs1, fixed.rs1()}, {row.rs2, fixed.rs2()}};
  auto next = registers.begin();
  for (const auto &[file, bits] : fields) {
    text += ", ";
    text += file == RegisterFile::None ? "x" + std::to_string(bits) : std::string(*next++);
  }
  return text + " " + commentOf(opcode);
}

std::string commentOf(Opcode opcode) { return "# " + std::string(infoOf(opcode).mnemonic); }

} // namespace vx::isa
