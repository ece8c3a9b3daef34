// A loop may wait if any of its exits depends on what another thread stores while it runs: on an
// atomic or volatile read, or on a plain one that follows a fence or that reads what the loop has
// put down. A limit on the attempts changes nothing, since the program counts on not reaching it.
//
// One kind of loop is proved to end by itself: the lock-free retry, which goes round again only if
// its compare-and-swap has failed, and then expects just what is there.

#include "passes/threads/WaitingLoops.h"

#include "passes/threads/Accesses.h"
#include "passes/threads/Calls.h"
#include "passes/threads/Meetings.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/CycleInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace vx {
namespace {

const Value *withoutBitCasts(const Value *value) {
  while (const auto *cast = dyn_cast<BitCastInst>(value))
    value = cast->getOperand(0);
  return value;
}

bool isValueSeenBy(const AtomicCmpXchgInst &swap, const Value *value) {
  return match(withoutBitCasts(value), m_ExtractValue<0>(m_Specific(&swap)));
}

/// Whether the swap has failed if the condition has this outcome.
bool showsFailure(const AtomicCmpXchgInst &swap, const Value *condition, bool outcome) {
  const Value *left = nullptr;
  const Value *right = nullptr;
  if (match(condition, m_Not(m_Value(left))))
    return showsFailure(swap, left, !outcome);
  if (outcome ? match(condition, m_LogicalAnd(m_Value(left), m_Value(right)))
              : match(condition, m_LogicalOr(m_Value(left), m_Value(right))))
    return showsFailure(swap, left, outcome) || showsFailure(swap, right, outcome);

  const auto *compare = dyn_cast<CmpInst>(condition);
  if (!compare)
    return !outcome && match(condition, m_ExtractValue<1>(m_Specific(&swap)));
  const auto predicate = outcome ? compare->getPredicate() : compare->getInversePredicate();
  left = compare->getOperand(0);
  right = compare->getOperand(1);
  if (isValueSeenBy(swap, right))
    std::swap(left, right);
  return is_contained({CmpInst::ICMP_NE, CmpInst::FCMP_UNE, CmpInst::FCMP_ONE}, predicate) &&
         isValueSeenBy(swap, left) &&
         withoutBitCasts(right) == withoutBitCasts(swap.getCompareOperand());
}

class LoopExaminer {
public:
  LoopExaminer(const Cycle &loop, const DominatorTree &dominators, const Calls &calls)
      : loop(loop), dominators(dominators), calls(calls) {
    for (BasicBlock *block : predecessors(loop.getHeader()))
      if (loop.contains(block) && !is_contained(latches, block))
        latches.push_back(block);
    for (const BasicBlock *block : loop.blocks())
      for (const Instruction &instruction : *block)
        survey(instruction);
  }

  std::optional<WaitingLoop> examine() const {
    if (!waits())
      return std::nullopt;
    const auto meets = [&](const BasicBlock *block) {
      return any_of(*block, holdsWholeWarp) && isInEveryIteration(*block);
    };
    return WaitingLoop{loop.getHeader(), latches, any_of(loop.blocks(), meets)};
  }

private:
  using Causes = SmallSetVector<const Instruction *, 16>;

  void survey(const Instruction &instruction) {
    observes |= calls.observes(instruction);
    synchronises |= calls.synchronises(instruction);
    if (const auto *swap = dyn_cast<AtomicCmpXchgInst>(&instruction))
      swaps.push_back(swap);
    if (writesMemory(instruction))
      written.add(instruction);
  }

  bool waits() const {
    SmallVector<BasicBlock *> exiting;
    loop.getExitingBlocks(exiting);
    // A loop with no exit is left only by a trap, and must not starve the other lanes.
    if (exiting.empty())
      return true;
    if (!(observes || synchronises) || any_of(swaps, [&](auto *swap) { return retries(*swap); }))
      return false;

    Causes causes;
    for (const BasicBlock *block : exiting)
      addBranchesLeadingTo(*block, causes);
    for (size_t next = 0; next < causes.size(); ++next) {
      const Instruction &cause = *causes[next];
      if (calls.observes(cause) || (mayReadNews(cause) && !onlyBoundsCounter(cause)))
        return true;
      if (const auto *phi = dyn_cast<PHINode>(&cause); phi && !isSettledByOperands(*phi))
        for (const BasicBlock *source : phi->blocks())
          addBranchesLeadingTo(*source, causes);
      for (const Value *operand : cause.operand_values())
        if (isInLoop(operand))
          causes.insert(cast<Instruction>(operand));
    }
    return false;
  }

  bool isInLoop(const Value *value) const {
    const auto *instruction = dyn_cast<Instruction>(value);
    return instruction && loop.contains(instruction->getParent());
  }

  bool isInEveryIteration(const BasicBlock &block) const {
    return all_of(latches, [&](auto *latch) { return dominators.dominates(&block, latch); });
  }

  /// The block's own branch, and those that decide whether an iteration gets there.
  void addBranchesLeadingTo(const BasicBlock &block, Causes &causes) const {
    if (!loop.contains(&block))
      return;
    SmallSetVector<const BasicBlock *, 16> earlier;
    earlier.insert(&block);
    for (size_t next = 0; next < earlier.size(); ++next) {
      causes.insert(earlier[next]->getTerminator());
      if (earlier[next] == loop.getHeader() || isInEveryIteration(*earlier[next]))
        continue;
      for (const BasicBlock *source : predecessors(earlier[next]))
        if (loop.contains(source))
          earlier.insert(source);
    }
  }

  /// Whether the phi's value is the same by whichever way an iteration comes to it.
  bool isSettledByOperands(const PHINode &phi) const {
    return phi.getParent() == loop.getHeader() && carriedValueOf(phi);
  }

  /// What every back edge brings to the header's phi; null if they differ.
  const Value *carriedValueOf(const PHINode &phi) const {
    const auto brought =
        map_range(latches, [&](auto *in) { return phi.getIncomingValueForBlock(in); });
    return all_equal(brought) ? *brought.begin() : nullptr;
  }

  /// Whether a plain read may give what some thread has stored since the loop began.
  bool mayReadNews(const Instruction &read) const {
    if (!readsMemory(read))
      return false;
    const Footprint source(read);
    return synchronises ? !source.isEmpty() : source.overlaps(written);
  }

  /// As in `for (i = first; i < *end; ++i)`, which ends whatever is read.
  bool onlyBoundsCounter(const Instruction &read) const {
    return all_of(read.users(), [&](const User *user) {
      if (!isInLoop(user))
        return true;
      if (llvm::isa<SExtInst, ZExtInst>(user))
        return onlyBoundsCounter(*cast<Instruction>(user));
      const auto *compare = dyn_cast<ICmpInst>(user);
      return compare && compare->isRelational() &&
             any_of(compare->operand_values(), [&](auto *side) { return isCounter(side); });
    });
  }

  bool isCounter(const Value *value) const {
    const Value *base = nullptr;
    const Value *step = nullptr;
    if (match(value, m_ZExtOrSExt(m_Value(base))))
      return isCounter(base);
    const auto *phi = dyn_cast<PHINode>(value);
    if (phi && phi->getParent() == loop.getHeader())
      value = carriedValueOf(*phi);
    const auto *sum = dyn_cast_or_null<BinaryOperator>(value);
    if (!sum || sum->getOpcode() != Instruction::Add)
      return false;
    base = sum->getOperand(0);
    step = sum->getOperand(1);
    if (isInLoop(step))
      std::swap(base, step);
    phi = dyn_cast<PHINode>(base);
    return phi && phi->getParent() == loop.getHeader() && carriedValueOf(*phi) == sum &&
           !isInLoop(step);
  }

  bool retries(const AtomicCmpXchgInst &swap) const {
    return loop.isReducible() && !isInLoop(swap.getPointerOperand()) && expectsLatestValue(swap) &&
           all_of(latches, [&](auto *latch) { return followsFailure(swap, *latch); });
  }

  bool expectsLatestValue(const AtomicCmpXchgInst &swap) const {
    const Value *expected = withoutBitCasts(swap.getCompareOperand());
    if (const auto *load = dyn_cast<LoadInst>(expected))
      return isInLoop(load) && load->getPointerOperand() == swap.getPointerOperand();
    const auto *phi = dyn_cast<PHINode>(expected);
    const Value *carried =
        phi && phi->getParent() == loop.getHeader() ? carriedValueOf(*phi) : nullptr;
    return carried && isValueSeenBy(swap, carried);
  }

  bool followsFailure(const AtomicCmpXchgInst &swap, const BasicBlock &latch) const {
    for (const auto *node = dominators.getNode(&latch); node && loop.contains(node->getBlock());
         node = node->getIDom()) {
      const auto *branch = dyn_cast<BranchInst>(node->getBlock()->getTerminator());
      if (!branch || branch->isUnconditional())
        continue;
      const bool staysIfTrue = loop.contains(branch->getSuccessor(0));
      if (staysIfTrue != loop.contains(branch->getSuccessor(1)) &&
          showsFailure(swap, branch->getCondition(), staysIfTrue))
        return true;
    }
    return false;
  }

  const Cycle &loop;
  const DominatorTree &dominators;
  const Calls &calls;
  SmallVector<BasicBlock *, 2> latches;
  SmallVector<const AtomicCmpXchgInst *> swaps;
  Footprint written;
  bool observes = false;
  bool synchronises = false;
};

} // namespace

SmallVector<WaitingLoop> findWaitingLoops(Function &function, const Calls &calls) {
  const DominatorTree dominators(function);
  CycleInfo cycles;
  cycles.compute(function);

  SmallVector<WaitingLoop> waiting;
  SmallVector<const Cycle *> loops(cycles.toplevel_cycles());
  while (!loops.empty()) {
    const Cycle &loop = *loops.pop_back_val();
    append_range(loops, loop.children());
    if (const auto found = LoopExaminer(loop, dominators, calls).examine())
      waiting.push_back(*found);
  }
  return waiting;
}

} // namespace vx
