// The last look at the machine code. LLVM knows nothing of split and join, so a pass may add a
// branch, or copy or drop one of them. That must be a compile error, never a wrong result.

#include "isa/instructions/Assembly.h"
#include "passes/Diagnostics.h"
#include "passes/divergence/Divergence.h"

#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/IR/Function.h"

using namespace llvm;

namespace vx {
namespace {

/// The assembly ends in a comment by which it is known.
bool isAssemblyOf(const MachineInstr &instruction, isa::Opcode opcode) {
  return instruction.isInlineAsm() &&
         StringRef(instruction.getOperand(0).getSymbolName()).ends_with(isa::commentOf(opcode));
}

class Checker {
public:
  explicit Checker(const MachineFunction &function) : function(function) {}

  void run() {
    int openSplits = 0;
    for (const MachineBasicBlock &block : function) {
      for (const MachineInstr &instruction : block) {
        openSplits += isSplit(instruction);
        openSplits -= isJoin(instruction);
        if (instruction.isConditionalBranch() && none_of(block, isGuard) && !claimUniform(block))
          fail("a branch that may diverge has no split");
      }
    }
    if (openSplits != 0)
      fail("its splits and joins do not pair up");
    if (function.getJumpTableInfo())
      fail("it has a jump table");
  }

private:
  /// A block of IR vouches for one branch, that which leaves it.
  bool claimUniform(const MachineBasicBlock &block) {
    const BasicBlock *source = block.getBasicBlock();
    return source && source->getTerminator()->hasMetadata(kUniformBranch) &&
           claimed.insert(source).second;
  }

  void fail(StringRef reason) const {
    reportError(function.getFunction().getContext(), "internal error: the code for " +
                                                         quotedName(function.getFunction()) +
                                                         " is unsafe for a warp: " + reason);
  }

  const MachineFunction &function;
  SmallPtrSet<const BasicBlock *, 32> claimed;
};

} // namespace

bool isSplit(const MachineInstr &instruction) {
  return isAssemblyOf(instruction, isa::Opcode::Split);
}

bool isJoin(const MachineInstr &instruction) {
  return isAssemblyOf(instruction, isa::Opcode::Join);
}

bool isGuard(const MachineInstr &instruction) {
  return isSplit(instruction) || isAssemblyOf(instruction, isa::Opcode::Pred) ||
         isAssemblyOf(instruction, isa::Opcode::PredN);
}

void checkBranches(const MachineFunction &function) { Checker(function).run(); }

} // namespace vx
