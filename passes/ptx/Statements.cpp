#include "passes/ptx/Statements.h"

using namespace llvm;

namespace vx::ptx {

bool Labels::resolve(const Branch &branch) const {
  for (const unsigned block : reverse(branch.path)) {
    if (const auto found = targets.find({block, branch.label}); found != targets.end()) {
      branch.from->getTerminator()->setSuccessor(0, found->second);
      return true;
    }
  }
  return false;
}

/// Makes a basic block of what has been emitted since the last one. It jumps to what comes next.
BasicBlock *Statements::finishBlock() {
  anchor.setDebugLoc(builder.getCurrentDebugLocation());
  BasicBlock *finished = anchor.getParent()->splitBasicBlockBefore(&anchor, "ptx");
  builder.SetInsertPoint(&anchor);
  return finished;
}

Error Statements::lower(const OpenBlock &) {
  registers.openBlock();
  nesting.path.push_back(++nesting.bracesOpened);
  return Error::success();
}

Error Statements::lower(const CloseBlock &) {
  if (nesting.path.size() > 1)
    nesting.path.pop_back();
  return registers.closeBlock() ? Error::success() : createStringError("'}' closes no block");
}

Error Statements::lower(const Declaration &declaration) {
  const DataType *type = findType(declaration.type);
  if (!type)
    return errorAt(declaration.type, "'." + declaration.type + "' is not a type");
  registers.declare(declaration, *type);
  return Error::success();
}

Error Statements::lower(const Label &label) {
  finishBlock();
  if (!labels.targets.try_emplace({nesting.path.back(), label.name.str()}, finishBlock()).second)
    return errorAt(label.name, "the label '" + label.name + "' is defined twice");
  return Error::success();
}

void Statements::lower(const Instruction &instruction, function_ref<bool(BoundOp &)> special) {
  BoundOp op(builder, registers, instruction, isVolatile);
  const auto emit = [&] {
    if (instruction.opcode == "bra")
      lowerBranch(op);
    else if (!special || !special(op))
      op.lower();
  };
  if (instruction.guard)
    guard(op.read(*instruction.guard, builder.getInt1Ty()), emit);
  else
    emit();
}

void Statements::guard(Value *condition, function_ref<void()> emit) {
  BasicBlock *before = finishBlock();
  emit();
  if (before->getSingleSuccessor() == anchor.getParent() || &anchor.getParent()->front() != &anchor)
    finishBlock();
  BasicBlock *guarded = before->getSingleSuccessor();
  before->getTerminator()->eraseFromParent();
  BranchInst::Create(guarded, anchor.getParent(), condition, before)
      ->setDebugLoc(anchor.getDebugLoc());
}

void Statements::jumpTo(StringRef label) {
  branches.push_back({finishBlock(), label.str(), nesting.path, label.begin()});
}

void Statements::lowerBranch(BoundOp &op) {
  const Instruction &branch = op.instruction;
  const bool namesLabel =
      branch.operands.size() == 1 && branch.operands[0].kind == Operand::Kind::Name;
  if (namesLabel && is_contained({"bra", "bra.uni"}, branch.spelling()))
    jumpTo(branch.operands[0].name);
  else
    op.fail("expected 'bra' or 'bra.uni' and a label");
}

} // namespace vx::ptx
