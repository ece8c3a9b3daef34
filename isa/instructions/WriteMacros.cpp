// Writes the file that lets hand-written assembly use Vortex's mnemonics and the names of its CSRs.

#include "isa/instructions/Assembly.h"

#include <fstream>
#include <iostream>
#include <vector>

namespace vx::isa {
namespace {

void writeMacro(std::ostream &out, const OpcodeInfo &row) {
  const std::pair<RegisterFile, std::string_view> operands[] = {
      {row.rd, "\\rd"}, {row.rs1, "\\rs1"}, {row.rs2, "\\rs2"}};
  std::vector<std::string_view> registers;
  out << ".macro " << row.mnemonic;
  for (const auto &[file, parameter] : operands) {
    if (file == RegisterFile::None)
      continue;
    out << ' ' << parameter.substr(1) << ":req";
    registers.push_back(parameter);
  }
  out << "\n  " << assemblyOf(row.opcode, registers) << "\n.endm\n";
}

void writeMacros(std::ostream &out) {
  out << "# Generated from Instructions.def and Csr.def.\n";
  for (const OpcodeInfo &row : kOpcodes)
    if (isVortexOnly(row))
      writeMacro(out, row);

  // `read_csr a0, cta_id`. Names that start with .L stay out of the object's symbols.
  out << ".macro read_csr rd:req name:req\n  csrr \\rd, .Lcsr_\\name\n.endm\n";
#define VX_CSR(name, number, text) out << ".equ .Lcsr_" << (text) << ", " << (number) << '\n';
#include "isa/instructions/Csr.def"
}

} // namespace
} // namespace vx::isa

int main(int argc, char **argv) {
  if (argc != 2) {
    std::cerr << "usage: vx-write-macros FILE\n";
    return 1;
  }
  std::ofstream out(argv[1]);
  vx::isa::writeMacros(out);
  out.close();
  if (!out)
    std::cerr << "vx-write-macros: cannot write '" << argv[1] << "'\n";
  return out ? 0 : 1;
}
