// Makes the carry flag a register. Libraries of wide integers wrap add.cc and addc in a function
// each, and count on inlining to bring the two together. So wherever the flag that an instruction
// reads may come from a caller or a callee, that call is inlined here, and no other.

#include "passes/Inline.h"
#include "passes/ptx/BoundOp.h"

#include "llvm/IR/CFG.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace vx::ptx {
namespace {

constexpr StringLiteral kCarryFlag = "vx.ptx.carry";
/// How many levels of calls a carry may cross. This also ends the inlining of recursive functions.
constexpr unsigned kMaxRounds = 16;

using Calls = SetVector<CallBase *>;

/// Walks back from a read to the writes that reach it, and collects the calls that it meets.
void collectCrossedCalls(LoadInst &read, const FunctionSet &users, Calls &calls) {
  Function &function = *read.getFunction();
  SmallVector<llvm::Instruction *> pending{&read};
  SmallPtrSet<BasicBlock *, 8> seen;
  const auto mayWrite = [&](llvm::Instruction &instruction) {
    if (auto *call = dyn_cast<CallBase>(&instruction))
      return users.contains(call->getCalledFunction());
    return llvm::isa<StoreInst>(instruction) &&
           getLoadStorePointerOperand(&instruction) == read.getPointerOperand();
  };

  while (!pending.empty()) {
    llvm::Instruction *last = pending.pop_back_val();
    BasicBlock *block = last->getParent();
    const auto writer = std::find_if(last->getReverseIterator(), block->rend(), mayWrite);
    if (writer != block->rend()) {
      if (auto *call = dyn_cast<CallBase>(&*writer))
        calls.insert(call);
    } else if (block->isEntryBlock()) {
      for (User *user : function.users())
        if (auto *call = dyn_cast<CallBase>(user); call && call->getCalledFunction() == &function)
          calls.insert(call);
    } else {
      for (BasicBlock *predecessor : predecessors(block))
        if (seen.insert(predecessor).second)
          pending.push_back(predecessor->getTerminator());
    }
  }
}

/// Returns whether anything was inlined.
bool inlineCrossedCalls(GlobalVariable &flag) {
  FunctionSet direct;
  for (User *user : flag.users())
    direct.insert(cast<llvm::Instruction>(user)->getFunction());
  const FunctionSet users = transitiveCallers(direct.getArrayRef());

  Calls calls;
  for (User *user : flag.users())
    if (auto *read = dyn_cast<LoadInst>(user))
      collectCrossedCalls(*read, users, calls);

  bool changed = false;
  for (CallBase *call : calls) {
    InlineFunctionInfo info;
    if (call->getCalledFunction() != call->getFunction())
      changed |= InlineFunction(*call, info).isSuccess();
  }
  return changed;
}

} // namespace

GlobalVariable &carryFlag(Module &module) {
  return *module.getOrInsertGlobal(kCarryFlag, Type::getInt1Ty(module.getContext()));
}

void confineCarry(Module &module) {
  GlobalVariable *flag = module.getNamedGlobal(kCarryFlag);
  if (!flag)
    return;
  for (unsigned round = 0; round < kMaxRounds; ++round)
    if (!inlineCrossedCalls(*flag))
      break;

  MapVector<Function *, SmallVector<Use *>> uses;
  for (Use &use : flag->uses())
    uses[cast<llvm::Instruction>(use.getUser())->getFunction()].push_back(&use);
  for (const auto &[function, accesses] : uses) {
    Registers registers(*function);
    AllocaInst *slot = registers.createSlot(flag->getValueType());
    for (Use *access : accesses)
      access->set(slot);
    registers.promote();
  }
  flag->eraseFromParent();
}

} // namespace vx::ptx
