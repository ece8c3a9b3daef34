// Instruction selection makes branches of its own, for instance around the conversions in `floor`.
// They have no counterpart in IR, so they get their split and join here. Each skips one block.
//
// RISC-V's internal headers are not installed, so opcodes and register classes are found by name.

#include "isa/instructions/Assembly.h"
#include "passes/divergence/Divergence.h"

#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/InlineAsm.h"

using namespace llvm;

namespace vx {
namespace {

/// How to get a bit that parts the lanes as the branch does. Which side is 1 does not matter.
constexpr std::pair<StringLiteral, StringLiteral> kComparisons[] = {
    {"BEQ", "xor $0, $1, $2\n\tsnez $0, $0"},
    {"BNE", "xor $0, $1, $2\n\tsnez $0, $0"},
    {"BLT", "slt $0, $1, $2"},
    {"BGE", "slt $0, $1, $2"},
    {"BLTU", "sltu $0, $1, $2"},
    {"BGEU", "sltu $0, $1, $2"},
};

/// Where the two sides meet, if the block ends in a branch that selection made; else null.
MachineBasicBlock *meetingPoint(MachineBasicBlock &block) {
  const auto isFromSameIrBlock = [&](const MachineBasicBlock *successor) {
    return successor->getBasicBlock() == block.getBasicBlock();
  };
  if (block.succ_size() != 2 || !all_of(block.successors(), isFromSameIrBlock))
    return nullptr;
  for (MachineBasicBlock *skipped : block.successors()) {
    MachineBasicBlock *next = skipped->getSingleSuccessor();
    if (next && block.isSuccessor(next) && next->pred_size() == 2)
      return next;
  }
  return nullptr;
}

class Guard {
public:
  explicit Guard(MachineFunction &function)
      : function(function), instructions(*function.getSubtarget().getInstrInfo()) {}

  void wrap(MachineInstr &branch, MachineBasicBlock &join) {
    const StringRef opcode = instructions.getName(branch.getOpcode());
    const auto *row = find_if(kComparisons, [&](const auto &row) { return row.first == opcode; });
    if (row == std::end(kComparisons))
      return;

    const Register token = function.getRegInfo().createVirtualRegister(tokenClass());
    const std::string text =
        row->second.str() + "\n\t" + assemblyOf(isa::Opcode::Split, {"$0", "$0"});
    const MachineInstrBuilder split = assemble(*branch.getParent(), branch, text);
    split.addImm(InlineAsm::Flag(InlineAsm::Kind::RegDef, 1)).addDef(token);
    use(split, branch.getOperand(0).getReg());
    use(split, branch.getOperand(1).getReg());
    use(assemble(join, join.getFirstNonPHI(), assemblyOf(isa::Opcode::Join, {"$0"})), token);
  }

private:
  const TargetRegisterClass *tokenClass() const {
    const TargetRegisterInfo &registers = *function.getSubtarget().getRegisterInfo();
    return *find_if(registers.regclasses(), [&](const TargetRegisterClass *candidate) {
      return StringRef(registers.getRegClassName(candidate)) == "GPRNoX0";
    });
  }

  MachineInstrBuilder assemble(MachineBasicBlock &block, MachineBasicBlock::iterator position,
                               StringRef text) const {
    return BuildMI(block, position, DebugLoc(), instructions.get(TargetOpcode::INLINEASM))
        .addExternalSymbol(function.createExternalSymbolName(text))
        .addImm(InlineAsm::Extra_HasSideEffects | InlineAsm::Extra_IsConvergent);
  }

  static void use(const MachineInstrBuilder &assembly, Register value) {
    assembly.addImm(InlineAsm::Flag(InlineAsm::Kind::RegUse, 1)).addUse(value);
  }

  MachineFunction &function;
  const TargetInstrInfo &instructions;
};

} // namespace

void guardSelectedBranches(MachineFunction &function) {
  for (MachineBasicBlock &block : function)
    if (MachineBasicBlock *join = meetingPoint(block))
      Guard(function).wrap(*block.getFirstTerminator(), *join);
}

} // namespace vx
