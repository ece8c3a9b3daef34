// Lowers PTX's `exit` to a return from the kernel. A lane cannot switch itself off, because the
// next join would take it for one that has yet to run. So the functions between the kernel and the
// exit are inlined, and the lane leaves as any other does.

#include "passes/Diagnostics.h"
#include "passes/Inline.h"
#include "passes/KernelInfo.h"
#include "passes/Passes.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace vx {

void lowerThreadExit(Module &module, const DeviceOptions &) {
  Function *exit = Intrinsic::getDeclarationIfExists(&module, Intrinsic::nvvm_exit);
  if (!exit)
    return;
  const FunctionSet exiting = transitiveCallers(exit);
  for (Function *kernel : kernelsOf(module))
    inlineCallsTo(exiting, *kernel);

  while (!exit->use_empty()) {
    auto *call = cast<CallInst>(exit->user_back());
    BasicBlock *block = call->getParent();
    IRBuilder<> builder(call);
    if (!isKernel(*block->getParent())) {
      deferError(builder, "a thread cannot exit in a function that is recursive or is called "
                          "through a pointer");
      call->eraseFromParent();
      continue;
    }
    changeToUnreachable(call);
    block->getTerminator()->eraseFromParent();
    builder.SetInsertPoint(block);
    builder.CreateRetVoid();
  }
}

} // namespace vx
