// The lanes of a warp meet at the end of each iteration, and barriers and warp functions rely on
// it. LLVM does not know that. It takes a loop with two back edges for two nested loops, in which
// lanes that `continue` would run ahead of the others.
//
// So a loop that holds a warp operation gets a single latch, with a convergent call in it that no
// pass may copy or bypass. The call is removed once the loop has its `pred`.

#include "passes/Passes.h"
#include "passes/Primitives.h"
#include "passes/divergence/Divergence.h"
#include "passes/lower/Inline.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace vx {
namespace {

/// Clang marks every call convergent, so that alone says nothing about a function with a body.
bool isWarpOperation(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  if (!call || call->isInlineAsm() || !call->isConvergent())
    return false;
  return !call->getCalledFunction() || call->getCalledFunction()->isDeclaration();
}

bool holdsWarpOperation(const Loop &loop, const FunctionSet &warpFunctions) {
  for (const BasicBlock *block : loop.blocks())
    for (const Instruction &instruction : *block)
      if (const auto *call = dyn_cast<CallBase>(&instruction))
        if (isWarpOperation(*call) || warpFunctions.contains(call->getCalledFunction()))
          return true;
  return false;
}

BasicBlock &singleLatchOf(Loop &loop, DominatorTree &dominators, LoopInfo &loops) {
  if (BasicBlock *latch = loop.getLoopLatch())
    return *latch;
  SmallVector<BasicBlock *> latches;
  loop.getLoopLatches(latches);
  return *SplitBlockPredecessors(loop.getHeader(), latches, ".latch", &dominators, &loops);
}

} // namespace

void mergeBackEdges(Function &function) {
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  for (Loop *loop : loops.getLoopsInPreorder())
    singleLatchOf(*loop, dominators, loops);
}

void pinLoops(Module &module, const DeviceOptions &) {
  SmallVector<Function *> direct;
  for (Function &function : module)
    if (any_of(instructions(function), isWarpOperation))
      direct.push_back(&function);
  const FunctionSet warpFunctions = transitiveCallers(direct);

  for (Function *function : warpFunctions) {
    DominatorTree dominators(*function);
    LoopInfo loops(dominators);
    for (Loop *loop : loops.getLoopsInPreorder()) {
      if (!holdsWarpOperation(*loop, warpFunctions))
        continue;
      IRBuilder<> builder(singleLatchOf(*loop, dominators, loops).getTerminator());
      createReconvergence(builder);
    }
  }
}

} // namespace vx
