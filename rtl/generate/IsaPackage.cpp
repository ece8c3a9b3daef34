// Writes vx_isa_pkg.sv, through which the RTL knows the encodings, register numbers and addresses
// in isa/. The compiler, both devices and the tests therefore cannot disagree about any of them.
#include "isa/backend/Dcr.h"
#include "isa/backend/DeviceShape.h"
#include "isa/backend/Fault.h"
#include "isa/backend/MemoryMap.h"
#include "isa/instructions/Csr.h"
#include "isa/instructions/Instruction.h"
#include "isa/instructions/Tile.h"

#include <fstream>
#include <iostream>
#include <ranges>
#include <string>
#include <utility>
#include <vector>

namespace vx::rtl {
namespace {

using namespace isa;

struct Constant {
  std::string_view name;
  uint64_t value;
};

#define VX_NAMED(scope, name) {#name, static_cast<uint64_t>(scope::name)}

std::vector<Constant> csrs() {
  return {
#define VX_CSR(name, number, text) {#name, number},
#include "isa/instructions/Csr.def"
      {"FirstCounter", kFirstCounterCsr + 3}, {"LastCounter", kLastCounterCsr}};
}

std::vector<Constant> dcrs() {
  return {VX_NAMED(Dcr, StartAddressLow), VX_NAMED(Dcr, StartAddressHigh),
          VX_NAMED(Dcr, KernelEntryLow),  VX_NAMED(Dcr, KernelEntryHigh),
          VX_NAMED(Dcr, ArgumentsLow),    VX_NAMED(Dcr, ArgumentsHigh),
          VX_NAMED(Dcr, BlockDimX),       VX_NAMED(Dcr, BlockDimY),
          VX_NAMED(Dcr, BlockDimZ),       VX_NAMED(Dcr, GridDimX),
          VX_NAMED(Dcr, GridDimY),        VX_NAMED(Dcr, GridDimZ),
          VX_NAMED(Dcr, SharedBytes),     VX_NAMED(Dcr, BlockThreads),
          VX_NAMED(Dcr, ClusterDimX),     VX_NAMED(Dcr, ClusterDimY),
          VX_NAMED(Dcr, ClusterDimZ),     VX_NAMED(Dcr, StackLog2),
          VX_NAMED(Dcr, PrivateHarts)};
}

std::vector<Constant> faults() {
  return {VX_NAMED(FaultKind, None),
          VX_NAMED(FaultKind, IllegalInstruction),
          VX_NAMED(FaultKind, IllegalFetch),
          VX_NAMED(FaultKind, IllegalLoad),
          VX_NAMED(FaultKind, IllegalStore),
          VX_NAMED(FaultKind, MisalignedLoad),
          VX_NAMED(FaultKind, MisalignedStore),
          VX_NAMED(FaultKind, StackOverflow),
          VX_NAMED(FaultKind, Trap),
          VX_NAMED(FaultKind, DivergentBranch),
          VX_NAMED(FaultKind, UnbalancedJoin),
          VX_NAMED(FaultKind, BarrierDeadlock),
          VX_NAMED(FaultKind, Interrupted)};
}

std::vector<Constant> numbered(const std::vector<std::string_view> &names) {
  std::vector<Constant> constants;
  constants.reserve(names.size());
  for (const std::string_view name : names)
    constants.push_back({name, constants.size()});
  return constants;
}

std::vector<Constant> counters() {
  return numbered({
#define VX_COUNTER(name, counterClass, csr, text) #name,
#include "rtl/Counters.def"
  });
}

std::vector<Constant> opcodes() {
  std::vector<std::string_view> names;
  for (const OpcodeInfo &row : kOpcodes)
    names.push_back(row.name);
  names.emplace_back("Illegal");
  return numbered(names);
}

/// The kinds of immediate, by the letter that marks them in an encoding.
constexpr std::pair<char, std::string_view> kImmediates[] = {
    {'i', "I"}, {'h', "I"}, {'o', "S"}, {'b', "B"}, {'j', "J"}, {'u', "U"}, {'z', "Csr"}};

std::string_view immediateOf(const OpcodeInfo &row) {
  for (const auto &[letter, name] : kImmediates)
    if (row.hasField(letter))
      return name;
  return "None";
}

std::string_view nameOf(RegisterFile file) {
  constexpr std::string_view kNames[] = {"FileNone", "FileInteger", "FileFloat"};
  return kNames[static_cast<size_t>(file)];
}

void writeEnum(std::ostream &out, std::string_view type, unsigned bits, std::string_view prefix,
               const std::vector<Constant> &constants) {
  out << "  typedef enum logic [" << bits - 1 << ":0] {";
  const char *separator = "\n";
  for (const Constant &constant : constants) {
    out << separator << "    " << prefix << constant.name << " = " << bits << "'h" << std::hex
        << constant.value << std::dec;
    separator = ",\n";
  }
  out << "\n  } " << type << ";\n\n";
}

void writeParameters(std::ostream &out) {
  const DeviceShape shape;
  const Constant counts[] = {
      {"WarpThreads", kWarpLanes},           {"AddressBits", kAddressBits},
      {"LineBytes", shape.cacheLineBytes},   {"NumBarriers", shape.barriersPerBlock},
      {"SharedAlignment", kSharedAlignment}, {"NumCounters", counters().size()},
      {"MaxStackLog2", kMaxStackLog2}};
  for (const Constant &count : counts)
    out << "  localparam int unsigned " << count.name << " = " << count.value << ";\n";

  const Constant addresses[] = {{"StackWindowBase", kStackWindowBase},
                                {"StackTop", kStackTop},
                                {"SharedWindowBase", kSharedWindowBase},
                                {"SharedWindowBytes", kSharedWindowBytes}};
  for (const Constant &address : addresses)
    out << "  localparam logic [63:0] " << address.name << " = 64'h" << std::hex << address.value
        << std::dec << ";\n";
  out << '\n';
}

void writeTileRegisters(std::ostream &out, std::string_view name, const tile::Registers &operand) {
  out << "  localparam logic [" << tile::kHalves - 1 << ":0][" << tile::kSteps - 1 << ":0][4:0] "
      << name << " = ";
  const char *separator = "{";
  for (const auto &half : std::views::reverse(operand))
    for (const unsigned number : std::views::reverse(half))
      out << std::exchange(separator, ", ") << "5'd" << number;
  out << "};\n\n";
}

void writeOpcodeFunction(std::ostream &out) {
  out << "  // The first row that matches decodes the word.\n"
         "  function automatic opcode_e opcode_of(logic [31:0] word);\n"
         "    opcode_e opcode;\n"
         "    priority casez (word)\n";
  for (const OpcodeInfo &row : kOpcodes) {
    std::string pattern;
    for (const char bit : row.encoding)
      pattern += bit == '0' || bit == '1' ? bit : bit == ' ' ? '_' : '?';
    out << "      32'b" << pattern << ": opcode = Op" << row.name << ";\n";
  }
  out << "      default: opcode = OpIllegal;\n"
         "    endcase\n"
         "    return opcode;\n"
         "  endfunction\n\n";
}

void writeFieldsFunction(std::ostream &out) {
  out << "  typedef struct packed {\n"
         "    register_file_e rd, rs1, rs2, rs3;\n"
         "    immediate_e     immediate;\n"
         "    logic           has_rounding;\n"
         "  } fields_t;\n\n"
         "  function automatic fields_t fields_of(opcode_e opcode);\n"
         "    fields_t fields;\n"
         "    case (opcode)\n";
  for (const OpcodeInfo &row : kOpcodes)
    out << "      Op" << row.name << ": fields = {" << nameOf(row.rd) << ", " << nameOf(row.rs1)
        << ", " << nameOf(row.rs2) << ", " << nameOf(row.rs3) << ", Immediate" << immediateOf(row)
        << ", 1'b" << (row.hasField('m') || row.hasField('e')) << "};\n";
  out << "      default: fields = '0;\n"
         "    endcase\n"
         "    return fields;\n"
         "  endfunction\n\n";
}

void writePackage(std::ostream &out) {
  out << "// Generated by rtl/generate/IsaPackage.cpp from the tables in isa/. Do not edit.\n\n"
         "package vx_isa_pkg;\n\n";
  writeParameters(out);
  writeTileRegisters(out, "TileA", tile::kA);
  writeTileRegisters(out, "TileB", tile::kB);
  writeTileRegisters(out, "TileC", tile::kC);
  writeEnum(out, "csr_e", 12, "Csr", csrs());
  writeEnum(out, "dcr_e", 12, "Dcr", dcrs());
  writeEnum(out, "fault_e", 4, "Fault", faults());
  writeEnum(out, "counter_e", 5, "Counter", counters());
  writeEnum(out, "opcode_e", 8, "Op", opcodes());
  writeEnum(out, "register_file_e", 2, "File", numbered({"None", "Integer", "Float"}));
  writeEnum(out, "immediate_e", 3, "Immediate", numbered({"None", "I", "S", "B", "J", "U", "Csr"}));
  writeOpcodeFunction(out);
  writeFieldsFunction(out);
  out << "endpackage\n";
}

} // namespace
} // namespace vx::rtl

int main(int argc, char **argv) {
  if (argc != 2) {
    std::cerr << "usage: " << argv[0] << " OUTPUT.sv\n";
    return 2;
  }
  std::ofstream out(argv[1]);
  vx::rtl::writePackage(out);
  out.close();
  if (!out)
    std::cerr << argv[0] << ": cannot write " << argv[1] << '\n';
  return out ? 0 : 1;
}
