#include "passes/Inline.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace vx {
namespace {

/// `chain` holds the functions whose bodies the call has come from.
void inlineRecursively(CallBase &call, const FunctionSet &callees, FunctionSet &chain) {
  Function *callee = call.getCalledFunction();
  if (!callee || callee->isDeclaration() || !callees.contains(callee) || !chain.insert(callee))
    return;
  InlineFunctionInfo info;
  if (InlineFunction(call, info).isSuccess())
    for (CallBase *uncovered : info.InlinedCallSites)
      inlineRecursively(*uncovered, callees, chain);
  chain.pop_back();
}

} // namespace

FunctionSet transitiveCallers(ArrayRef<Function *> functions) {
  FunctionSet callers(functions.begin(), functions.end());
  for (size_t next = 0; next < callers.size(); ++next)
    for (const Use &use : callers[next]->uses())
      if (auto *call = dyn_cast<CallBase>(use.getUser()); call && call->isCallee(&use))
        callers.insert(call->getFunction());
  return callers;
}

void inlineCallsTo(const FunctionSet &callees, Function &caller) {
  SmallVector<WeakVH> calls;
  for (Instruction &instruction : instructions(caller))
    if (llvm::isa<CallBase>(instruction))
      calls.emplace_back(&instruction);
  FunctionSet chain;
  chain.insert(&caller);
  for (Value *call : calls)
    if (call)
      inlineRecursively(*cast<CallBase>(call), callees, chain);
}

} // namespace vx
