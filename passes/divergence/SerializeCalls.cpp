// A warp can jump to only one place. For an indirect call, the lowest waiting lane names its
// target, the lanes that share it make the call and leave, and the rest go round again.

#include "passes/Primitives.h"
#include "passes/divergence/Divergence.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace vx {
namespace {

// The call lies inside the loop. After it, all the lanes would have met again, targets and all.
void serialize(CallInst &call) {
  BasicBlock *pick = call.getParent()->splitBasicBlock(&call, "call.pick");
  BasicBlock *chosen = pick->splitBasicBlock(&call, "call.chosen");
  BasicBlock *next = chosen->splitBasicBlock(call.getNextNode(), "call.next");
  BasicBlock *done = next->splitBasicBlock(next->begin(), "call.done");

  IRBuilder<> builder(pick->getTerminator());
  Value *target = builder.CreatePtrToInt(call.getCalledOperand(), builder.getInt64Ty());
  Value *waiting = createCsrRead(builder, isa::Csr::ActiveLanes);
  Value *isChosen = builder.CreateICmpEQ(target, createReadLowestLane(builder, target, waiting));
  builder.CreateCondBr(isChosen, chosen, next);
  pick->getTerminator()->eraseFromParent();

  builder.SetInsertPoint(next->getTerminator());
  if (!call.use_empty()) {
    PHINode *result = builder.CreatePHI(call.getType(), 2);
    call.replaceAllUsesWith(result);
    result->addIncoming(&call, chosen);
    result->addIncoming(PoisonValue::get(call.getType()), pick);
  }
  builder.CreateCondBr(isChosen, done, pick);
  next->getTerminator()->eraseFromParent();
}

} // namespace

void serializeIndirectCalls(Function &function) {
  SmallVector<CallInst *> calls;
  for (Instruction &instruction : instructions(function))
    if (auto *call = dyn_cast<CallInst>(&instruction); call && call->isIndirectCall())
      calls.push_back(call);
  for (CallInst *call : calls)
    serialize(*call);
}

} // namespace vx
