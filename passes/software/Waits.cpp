// On upstream, a barrier instruction first waits until its whole core has no load or store in
// flight, and holds up other warps meanwhile. Warps that spin on memory can keep it waiting for
// ever, and with it the warp that they are waiting for. So each round of such a loop pauses.

#include "passes/Inline.h"
#include "passes/software/Software.h"

#include "llvm/IR/CycleInfo.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace vx {
namespace {

/// Whether the value reaches a branch, or goes where it cannot be followed.
bool mayDecideBranch(const Instruction &source) {
  SmallSetVector<const Value *, 16> reached;
  reached.insert(&source);
  for (size_t next = 0; next < reached.size(); ++next) {
    for (const User *user : reached[next]->users()) {
      const auto *store = dyn_cast<StoreInst>(user);
      if (cast<Instruction>(user)->isTerminator() ||
          (store && store->getValueOperand() == reached[next]) ||
          (llvm::isa<CallBase>(user) && !llvm::isa<IntrinsicInst>(user)))
        return true;
      reached.insert(user);
    }
  }
  return false;
}

/// A plain load may be waited on too, if a fence stands before it.
bool watchesMemory(const Instruction &instruction) {
  if (llvm::isa<FenceInst>(instruction))
    return true;
  return (instruction.isAtomic() || instruction.isVolatile()) && mayDecideBranch(instruction);
}

} // namespace

SmallVector<Instruction *> findWaitingLoops(Module &module) {
  const FunctionSet watchers =
      transitiveCallers(functionsWith(module, watchesMemory).getArrayRef());
  const auto mayWatch = [&](Instruction &instruction) {
    auto *call = dyn_cast<CallBase>(&instruction);
    return call ? call->isIndirectCall() || watchers.contains(call->getCalledFunction())
                : watchesMemory(instruction);
  };
  SetVector<Instruction *, SmallVector<Instruction *>> starts;
  for (Function *function : functionsWith(module, mayWatch)) {
    CycleInfo cycles;
    cycles.compute(*function);
    for (BasicBlock &block : *function)
      if (const Cycle *cycle = cycles.getCycle(&block); cycle && any_of(block, mayWatch))
        starts.insert(&*cycle->getHeader()->getFirstInsertionPt());
  }
  return starts.takeVector();
}

void paceWaits(Module &module, const DeviceOptions &options) {
  if (options.features.has(isa::Feature::FullBarriers))
    return;
  for (Instruction *start : findWaitingLoops(module)) {
    IRBuilder<> builder(start);
    callCollective(builder, "__vx_pause");
  }
}

} // namespace vx
