// A loop waits if its exit depends on an atomic or volatile read inside it. Two kinds of loop look
// like that and make progress alone: one that moves on to another address each time, and the
// lock-free retry, whose compare-and-swap expects what it saw last.

#include "passes/threads/IndependentThreads.h"
#include "passes/threads/Meetings.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/CycleInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace vx {
namespace {

using InstructionSet = SmallSetVector<const Instruction *, 16>;

class LoopExaminer {
public:
  LoopExaminer(const Cycle &loop, const DominatorTree &dominators,
               const PostDominatorTree &postDominators)
      : loop(loop), dominators(dominators), postDominators(postDominators) {}

  bool waits() const {
    SmallVector<BasicBlock *> exiting;
    loop.getExitingBlocks(exiting);
    InstructionSet causes;
    for (const BasicBlock *block : exiting)
      addBranchesLeadingTo(*block, causes);
    // A loop with no exit is left only by a trap, and must not starve the other lanes.
    if (exiting.empty())
      return true;

    for (size_t next = 0; next < causes.size(); ++next) {
      const Instruction &cause = *causes[next];
      if (observesOtherThreads(cause)) {
        if (!movesOn(cause) && !isLockFreeRetry(cause))
          return true;
      } else if (const auto *phi = dyn_cast<PHINode>(&cause); phi && !isCarried(*phi)) {
        for (const BasicBlock *source : phi->blocks())
          addBranchesLeadingTo(*source, causes);
      }
      // Lanes that vote on the exit wait together, for another warp.
      if (!isLockFreeRetry(cause) && !meetingOf(cause))
        addOperands(cause, causes);
    }
    return false;
  }

private:
  void addOperands(const Instruction &user, InstructionSet &set) const {
    for (const Value *operand : user.operand_values())
      if (const auto *source = dyn_cast<Instruction>(operand))
        if (loop.contains(source->getParent()))
          set.insert(source);
  }

  /// The block's own branch, and those that decide whether an iteration gets there.
  void addBranchesLeadingTo(const BasicBlock &block, InstructionSet &causes) const {
    causes.insert(block.getTerminator());
    for (const auto *node = dominators.getNode(&block); node && loop.contains(node->getBlock());
         node = node->getIDom())
      if (!postDominators.dominates(&block, node->getBlock()))
        causes.insert(node->getBlock()->getTerminator());
  }

  bool isCarried(const Instruction &value) const {
    return llvm::isa<PHINode>(value) && loop.isEntry(value.getParent());
  }

  bool isComputedFrom(const Value *value, function_ref<bool(const Instruction &)> isSource) const {
    const auto *instruction = dyn_cast<Instruction>(value);
    if (!instruction || !loop.contains(instruction->getParent()))
      return false;
    InstructionSet sources;
    sources.insert(instruction);
    for (size_t next = 0; next < sources.size(); ++next) {
      if (isSource(*sources[next]))
        return true;
      addOperands(*sources[next], sources);
    }
    return false;
  }

  bool movesOn(const Instruction &read) const {
    return isComputedFrom(read.getOperand(0), [&](auto &source) { return isCarried(source); });
  }

  bool isLockFreeRetry(const Instruction &read) const {
    const auto *swap = dyn_cast<AtomicCmpXchgInst>(&read);
    return swap && isComputedFrom(swap->getCompareOperand(), [&](const Instruction &source) {
             return isCarried(source) || getLoadStorePointerOperand(&source) == read.getOperand(0);
           });
  }

  const Cycle &loop;
  const DominatorTree &dominators;
  const PostDominatorTree &postDominators;
};

} // namespace

bool observesOtherThreads(const Instruction &instruction) {
  if (const auto *load = dyn_cast<LoadInst>(&instruction))
    return !load->isSimple();
  if (instruction.use_empty())
    return false;
  if (const auto *call = dyn_cast<CallBase>(&instruction))
    return call->getCalledFunction() && call->getCalledFunction()->getName().contains("mbarrier");
  return llvm::isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction);
}

SmallVector<BackEdge> findWaitingLoops(Function &kernel) {
  const DominatorTree dominators(kernel);
  const PostDominatorTree postDominators(kernel);
  CycleInfo cycles;
  cycles.compute(kernel);

  SmallVector<BackEdge> edges;
  SmallVector<const Cycle *> loops(cycles.toplevel_cycles());
  while (!loops.empty()) {
    const Cycle &loop = *loops.pop_back_val();
    append_range(loops, loop.children());
    if (!LoopExaminer(loop, dominators, postDominators).waits())
      continue;
    BasicBlock *header = loop.getHeader();
    for (BasicBlock *latch : predecessors(header))
      if (loop.contains(latch) && !is_contained(edges, BackEdge{latch, header}))
        edges.emplace_back(latch, header);
  }
  return edges;
}

} // namespace vx
