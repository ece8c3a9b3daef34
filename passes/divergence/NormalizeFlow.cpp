// Brings control flow into the form that Divergence.cpp works on. Lanes that have parted must be
// able to meet, so no path may end anywhere but at the one return: not at `unreachable`, and not in
// an endless loop.

#include "passes/Optimize.h"
#include "passes/divergence/Divergence.h"
#include "passes/divergence/Funnel.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/CycleInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace vx {
namespace {

/// RISC-V selects between floats with a branch, but between integers without one.
void selectBits(SelectInst &select) {
  Type *type = select.getType();
  IRBuilder<> builder(&select);
  Type *bits = type->getWithNewType(builder.getIntNTy(type->getScalarSizeInBits()));
  Value *chosen = builder.CreateSelect(select.getCondition(),
                                       builder.CreateBitCast(select.getTrueValue(), bits),
                                       builder.CreateBitCast(select.getFalseValue(), bits));
  select.replaceAllUsesWith(builder.CreateBitCast(chosen, type));
  select.eraseFromParent();
}

/// llvm.trap would be an illegal instruction, which is another fault than ebreak's.
void breakInstead(Instruction &trap) {
  IRBuilder<>(&trap).CreateIntrinsic(Intrinsic::debugtrap, {});
  trap.eraseFromParent();
}

void rewriteInstructions(Function &function) {
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction);
    if (llvm::isa<SelectInst>(instruction) && instruction.getType()->isFPOrFPVectorTy())
      selectBits(cast<SelectInst>(instruction));
    else if (intrinsic &&
             is_contained({Intrinsic::trap, Intrinsic::ubsantrap}, intrinsic->getIntrinsicID()))
      breakInstead(instruction);
  }
}

void createReturn(IRBuilderBase &builder) {
  Type *type = builder.getCurrentFunctionReturnType();
  if (type->isVoidTy())
    builder.CreateRetVoid();
  else
    builder.CreateRet(PoisonValue::get(type));
}

/// No lane gets past such a block, so it may lead anywhere. Leading it to the other side of its
/// branch keeps a failed check from looking like an exit of every loop around it.
void continueFromDeadEnd(BasicBlock &block) {
  BasicBlock *parent = block.getSinglePredecessor();
  auto *branch = parent ? dyn_cast<BranchInst>(parent->getTerminator()) : nullptr;
  block.getTerminator()->eraseFromParent();
  IRBuilder<> builder(&block);
  if (!branch || branch->isUnconditional()) {
    createReturn(builder);
    return;
  }
  BasicBlock *other = branch->getSuccessor(branch->getSuccessor(0) == &block ? 1 : 0);
  for (PHINode &phi : other->phis())
    phi.addIncoming(phi.getIncomingValueForBlock(parent), &block);
  builder.CreateBr(other);
}

void removeDeadEnds(Function &function) {
  for (BasicBlock &block : function)
    if (llvm::isa<UnreachableInst>(block.getTerminator()))
      continueFromDeadEnd(block);
}

/// Gives each endless loop an exit that is never taken.
void openEndlessLoops(Function &function) {
  const PostDominatorTree tree(function);
  for (BasicBlock *root : SmallVector<BasicBlock *>(tree.roots())) {
    if (llvm::isa<ReturnInst>(root->getTerminator()))
      continue;
    BasicBlock *rest = root->splitBasicBlock(root->getTerminator(), "endless");
    IRBuilder<> builder(BasicBlock::Create(function.getContext(), "never", &function));
    createReturn(builder);
    ReplaceInstWithInst(root->getTerminator(),
                        BranchInst::Create(rest, builder.GetInsertBlock(), builder.getTrue()));
  }
}

void foldBranchesWithOneTarget(Function &function) {
  for (BasicBlock &block : function)
    if (block.getUniqueSuccessor() && !block.getSingleSuccessor())
      ConstantFoldTerminator(&block);
}

/// Gives one cycle with several entries a single header, if there is such a cycle. LLVM's pass for
/// this confuses the edges of a block that leads to two entries.
bool funnelIrreducibleCycle(Function &function) {
  CycleInfo cycles;
  cycles.compute(function);
  SmallVector<const Cycle *> outermostFirst(cycles.toplevel_cycles());
  for (size_t next = 0; next < outermostFirst.size(); ++next) {
    const Cycle &cycle = *outermostFirst[next];
    append_range(outermostFirst, cycle.children());
    if (cycle.isReducible())
      continue;
    SmallVector<Edge> edges;
    for (BasicBlock *entry : cycle.getEntries())
      for (BasicBlock *source : predecessors(entry))
        edges.push_back({source, entry});
    funnelEdges(edges, cycle.getEntries(), "entry");
    return true;
  }
  return false;
}

/// Left to itself, LLVM would make two nested loops of one with two back edges.
void mergeBackEdges(Function &function) {
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  for (Loop *loop : loops.getLoopsInPreorder()) {
    SmallVector<BasicBlock *> latches;
    loop->getLoopLatches(latches);
    if (latches.size() > 1)
      SplitBlockPredecessors(loop->getHeader(), latches, ".latch", &dominators, &loops);
  }
}

} // namespace

void normalizeFlow(Function &function) {
  rewriteInstructions(function);
  runLlvmPasses(function, "lower-switch");
  foldBranchesWithOneTarget(function);
  removeUnreachableBlocks(function);
  removeDeadEnds(function);
  openEndlessLoops(function);
  runLlvmPasses(function, "mergereturn");
  while (funnelIrreducibleCycle(function)) {
  }
  mergeBackEdges(function);
  runLlvmPasses(function, "loop-simplify");
  foldBranchesWithOneTarget(function);
}

} // namespace vx
