// Gives every branch on which lanes may disagree its SIMT instructions, and restructures the graph
// only as far as that needs. Uniform control flow stays as it is.
//
// The arms of a branch are the blocks that only one of its two edges leads to. Both groups of lanes
// must reach the same join, so all edges that leave the arms are funnelled through one block. If
// they led to several places, that block ends in a new divergent branch, which is treated in turn.
// No block is ever copied, so lanes that reach a barrier or a shuffle reach it together.
//
// Lanes that leave a loop early cannot wait at a join. Such a loop has all its exits and back edges
// funnelled through one latch, where `pred` switches them off until the last one has left.
//
// This is the restructuring of Bahmann et al., "Perfect reconstructability of control flow from
// demand dependence graphs" (2015), applied on demand.

#include "passes/divergence/Divergence.h"

#include "isa/instructions/Assembly.h"
#include "passes/Diagnostics.h"
#include "passes/Primitives.h"
#include "passes/divergence/Funnel.h"
#include "passes/divergence/Uniformity.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/Analysis/DomTreeUpdater.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using vx::isa::Opcode;

namespace vx {
namespace {

using Order = ReversePostOrderTraversal<Function *>;

BranchInst *conditionalBranchOf(BasicBlock &block) {
  auto *branch = dyn_cast<BranchInst>(block.getTerminator());
  return branch && branch->isConditional() ? branch : nullptr;
}

CallInst *createAssembly(IRBuilderBase &builder, Type *result, StringRef text,
                         StringRef constraints, ArrayRef<Value *> operands) {
  const SmallVector<Type *> types(operands.size(), builder.getInt64Ty());
  auto *type = FunctionType::get(result, types, /*isVarArg=*/false);
  CallInst *call = builder.CreateCall(
      InlineAsm::get(type, text, constraints, /*hasSideEffects=*/true), operands);
  call->setConvergent();
  return call;
}

/// The branch's condition as 0 or 1 in a register. It may invert the branch, where RISC-V would
/// need another instruction for the condition as it stands.
Value *conditionBit(IRBuilderBase &builder, BranchInst &branch) {
  using namespace PatternMatch;
  Value *condition = branch.getCondition();
  if (Value *bit = nullptr; match(condition, m_NUWTrunc(m_Value(bit))))
    return builder.CreateZExtOrTrunc(bit, builder.getInt64Ty());
  auto *compare = dyn_cast<CmpInst>(condition);
  if (compare && compare->hasOneUse()) {
    const CmpInst::Predicate predicate = compare->getPredicate();
    const bool isGreaterThanConstant =
        (predicate == CmpInst::ICMP_SGT || predicate == CmpInst::ICMP_UGT) &&
        llvm::isa<Constant>(compare->getOperand(1));
    if (CmpInst::isUnordered(predicate) || isGreaterThanConstant ||
        (compare->isIntPredicate() && compare->isNonStrictPredicate() &&
         !llvm::isa<Constant>(compare->getOperand(1))))
      InvertBranch(&branch, builder);
  }
  return builder.CreateZExt(branch.getCondition(), builder.getInt64Ty());
}

// The condition passes through the assembly, so that the branch tests the very bit that the
// instruction saw, and no pass can fold or divide it.
void splitAt(BranchInst &branch, BasicBlock &join) {
  IRBuilder<> builder(&branch);
  Type *word = builder.getInt64Ty();
  Value *split =
      createAssembly(builder, StructType::get(word, word), assemblyOf(Opcode::Split, {"$0", "$1"}),
                     "=&r,=r,1", conditionBit(builder, branch));
  Value *token = builder.CreateExtractValue(split, 0, "token");
  branch.setCondition(builder.CreateIsNotNull(builder.CreateExtractValue(split, 1)));

  builder.SetInsertPoint(join.getFirstInsertionPt());
  // A debugger's breakpoint at the next line is for all the lanes together.
  if (DISubprogram *scope = join.getParent()->getSubprogram();
      scope && join.getParent()->hasOptNone())
    builder.SetCurrentDebugLocation(DILocation::get(join.getContext(), 0, 0, scope));
  createAssembly(builder, builder.getVoidTy(), assemblyOf(Opcode::Join, {"$0"}), "r", token);
}

void maskLoopExit(BranchInst &latch, BasicBlock &preheader, BasicBlock &header) {
  IRBuilder<> builder(preheader.getTerminator());
  Value *entered = createCsrRead(builder, isa::Csr::ActiveLanes);

  builder.SetInsertPoint(&latch);
  Value *bit = conditionBit(builder, latch);
  const Opcode opcode = latch.getSuccessor(0) == &header ? Opcode::Pred : Opcode::PredN;
  const std::string text = assemblyOf(opcode, {"$0", "$2"});
  Value *pred = createAssembly(builder, builder.getInt64Ty(), text, "=r,0,r", {bit, entered});
  latch.setCondition(builder.CreateIsNotNull(pred));
}

class Restructurer {
public:
  explicit Restructurer(Function &function) : function(function) {}

  // LLVM's analysis can miss that lanes leave a tangled loop at different times. It does not once
  // the loop has a single exit, so it is asked again until it finds nothing new.
  void run() {
    while (findPending())
      structurePending();
    for (BasicBlock &block : function)
      if (BranchInst *branch = conditionalBranchOf(block); branch && !guarded.contains(&block))
        branch->setMetadata(kUniformBranch, MDNode::get(function.getContext(), {}));
  }

private:
  struct Arms {
    BlockSet blocks; ///< With the branching block.
    SmallVector<Edge> exits;
    bool leavesIteration = false;
  };

  bool findPending() {
    pending = Uniformity(function).divergentBranches();
    set_subtract(pending, guarded);
    return !pending.empty();
  }

  void structurePending() {
    while (!pending.empty()) {
      dominators.recalculate(function);
      loops.releaseMemory();
      loops.analyze(dominators);
      for (BasicBlock *block : Order(&function))
        if (pending.contains(block) && !structure(*block))
          break;
    }
  }

  Arms armsOf(BasicBlock &block) const {
    Arms arms;
    const Loop *loop = loops.getLoopFor(&block);
    SmallVector<BasicBlock *> members{&block};
    for (BasicBlock *successor : successors(&block)) {
      if (!dominators.dominates(BasicBlockEdge(&block, successor), successor))
        continue;
      SmallVector<BasicBlock *> arm;
      dominators.getDescendants(successor, arm);
      members.append(arm);
    }
    arms.blocks.insert_range(members);
    for (BasicBlock *member : members) {
      for (BasicBlock *successor : successors(member)) {
        if (loop && (successor == loop->getHeader() || !loop->contains(successor)))
          arms.leavesIteration = true;
        if (!arms.blocks.contains(successor))
          arms.exits.push_back({member, successor});
      }
    }
    return arms;
  }

  SmallVector<BasicBlock *> targetsInOrder(ArrayRef<Edge> edges) const {
    BlockSet targets;
    for (const Edge &edge : edges)
      targets.insert(edge.to);
    if (targets.size() == 1)
      return {*targets.begin()};
    const Order order(&function);
    return to_vector(
        make_filter_range(order, [&](auto *block) { return targets.contains(block); }));
  }

  /// A funnel makes progress only if one of its targets becomes an arm of the new branch.
  bool isEnteredOnlyFrom(const Arms &arms, BasicBlock *target) const {
    return all_of(predecessors(target), [&](BasicBlock *predecessor) {
      return arms.blocks.contains(predecessor) || dominators.dominates(target, predecessor);
    });
  }

  BasicBlock &enclosingUnstructuredBranch(BasicBlock &block) const {
    for (auto *node = dominators.getNode(&block)->getIDom(); node; node = node->getIDom())
      if (conditionalBranchOf(*node->getBlock()) && !structured.contains(node->getBlock()))
        return *node->getBlock();
    reportFatalInternalError("cannot structure the control flow of " + Twine(quotedName(function)));
  }

  /// Takes one step towards structuring the block's branch. Returns whether the analyses still
  /// hold.
  bool structure(BasicBlock &block) {
    const Arms arms = armsOf(block);
    if (arms.leavesIteration) {
      structureLoop(*loops.getLoopFor(&block));
      return false;
    }
    SmallVector<BasicBlock *> targets = targetsInOrder(arms.exits);
    if (targets.size() == 1) {
      joinBefore(block, arms, *targets.front());
      return true;
    }
    auto *first = find_if(targets, [&](auto *target) { return isEnteredOnlyFrom(arms, target); });
    if (first == targets.end()) {
      // Paths from a uniform branch further up enter between here and the meeting point.
      structure(enclosingUnstructuredBranch(block));
      return false;
    }
    std::rotate(targets.begin(), first, first + 1);
    finish(block, funnel(arms.exits, targets, "join"));
    return false;
  }

  /// The common case, which is worth keeping the analyses for.
  void joinBefore(BasicBlock &block, const Arms &arms, BasicBlock &target) {
    SmallVector<BasicBlock *> sources;
    for (const Edge &edge : arms.exits)
      sources.push_back(edge.from);
    DomTreeUpdater updater(dominators, DomTreeUpdater::UpdateStrategy::Eager);
    finish(block, *SplitBlockPredecessors(&target, sources, ".join", &updater, &loops));
  }

  void finish(BasicBlock &block, BasicBlock &join) {
    structured.insert(&block);
    if (!pending.erase(&block))
      return;
    guarded.insert(&block);
    splitAt(*conditionalBranchOf(block), join);
  }

  void structureLoop(Loop &loop) {
    BasicBlock *header = loop.getHeader();
    BasicBlock *preheader = loop.getLoopPreheader();
    SmallVector<Edge> edges;
    for (BasicBlock *block : loop.blocks())
      for (BasicBlock *successor : successors(block))
        if (successor == header || !loop.contains(successor))
          edges.push_back({block, successor});

    BasicBlock *latch = edges.front().from;
    if (edges.size() > 2 || edges.back().from != latch) {
      // Values that leave the loop must pass through phis, for the funnel to carry them.
      formLCSSARecursively(loop, dominators, &loops, nullptr);
      SmallVector<BasicBlock *> targets = targetsInOrder(edges);
      auto *position = find(targets, header);
      std::rotate(targets.begin(), position, position + 1);
      latch = &funnel(edges, targets, "latch");
    }
    pending.erase(latch);
    structured.insert(latch);
    guarded.insert(latch);
    maskLoopExit(*conditionalBranchOf(*latch), *preheader, *header);
  }

  BasicBlock &funnel(ArrayRef<Edge> edges, ArrayRef<BasicBlock *> targets, const char *name) {
    const Funnel result = funnelEdges(edges, targets, name);
    for (const Edge &edge : edges)
      if (!conditionalBranchOf(*edge.from))
        pending.erase(edge.from);
    for (BranchInst *branch : result.dispatch)
      pending.insert(branch->getParent());
    return *result.hub;
  }

  Function &function;
  BlockSet pending;    ///< Blocks whose divergent branch has no split or pred yet.
  BlockSet guarded;    ///< Blocks whose branch has one.
  BlockSet structured; ///< Blocks whose arms have one exit, and the only latches of their loops.
  DominatorTree dominators;
  LoopInfo loops;
};

} // namespace

void guardBranches(Function &function) { Restructurer(function).run(); }

} // namespace vx
