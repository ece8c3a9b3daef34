// LLVM schedules work for later blocks between a split or a pred and its branch, and ahead of a
// join. There both groups of lanes run it, one after the other. This moves it out, so that the
// whole warp runs it once. Each lane still does the same, with the same operands.

#include "passes/divergence/Divergence.h"

#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;

namespace vx {
namespace {

bool isPlainWork(const MachineInstr &instruction) {
  return !instruction.isInlineAsm() && !instruction.isCall() && !instruction.isTerminator() &&
         !instruction.isPosition() && !instruction.hasUnmodeledSideEffects() &&
         !instruction.hasOrderedMemoryRef() && !instruction.isBundled();
}

bool mustKeepOrder(const MachineInstr &a, const MachineInstr &b) {
  const TargetRegisterInfo *registers = a.getMF()->getSubtarget().getRegisterInfo();
  if (!b.isInlineAsm() && a.mayLoadOrStore() && b.mayLoadOrStore() &&
      (a.mayStore() || b.mayStore()))
    return true;
  return any_of(a.operands(), [&](const MachineOperand &operand) {
    return operand.isReg() && operand.getReg() &&
           (b.modifiesRegister(operand.getReg(), registers) ||
            (operand.isDef() && b.readsRegister(operand.getReg(), registers)));
  });
}

/// Of the instructions that follow `anchor` in the order of `neighbours`, those that can pass it.
template <class Range>
SmallVector<MachineInstr *> passing(const MachineInstr &anchor, Range neighbours) {
  SmallVector<const MachineInstr *> staying{&anchor};
  SmallVector<MachineInstr *> moving;
  for (MachineInstr &instruction : drop_begin(neighbours)) {
    if (instruction.isDebugInstr())
      continue;
    if (!isPlainWork(instruction))
      break;
    if (any_of(staying,
               [&](const MachineInstr *other) { return mustKeepOrder(instruction, *other); }))
      staying.push_back(&instruction);
    else
      moving.push_back(&instruction);
  }
  return moving;
}

} // namespace

void tightenRegions(MachineFunction &function) {
  for (MachineBasicBlock &block : function) {
    for (MachineInstr *anchor : to_vector(make_pointer_range(block))) {
      const MachineBasicBlock::iterator place(anchor);
      if (isGuard(*anchor))
        for (MachineInstr *instruction : passing(*anchor, make_range(place, block.end())))
          block.splice(place, &block, instruction);
      else if (isJoin(*anchor))
        for (MachineInstr *instruction :
             passing(*anchor, make_range(place.getReverse(), block.rend())))
          block.splice(std::next(place), &block, instruction);
    }
  }
}

} // namespace vx
