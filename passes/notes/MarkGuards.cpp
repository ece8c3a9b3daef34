// Marks each `if` that has a barrier in it and no `else`.
//
// `if (i < n) { __syncthreads(); }` is a bug, and `if (i >= n) return; __syncthreads();` is not.
// The optimiser makes the same code of both, but Clang's own output still tells them apart: there a
// return has a block of its own, while a false condition leads straight to the end of its `if`.

#include "passes/Inline.h"
#include "passes/notes/Marks.h"
#include "passes/notes/Notes.h"
#include "passes/threads/Meetings.h"

#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace vx {
namespace {

bool isAsClangLeftIt(const Function &function) {
  return isFromClang(function.getSubprogram()) &&
         llvm::isa<AllocaInst>(function.getEntryBlock().front());
}

/// The block's successor for a false condition, or null.
BasicBlock *elseOf(BasicBlock &block) {
  const auto *branch = dyn_cast<BranchInst>(block.getTerminator());
  return branch && branch->isConditional() ? branch->getSuccessor(1) : nullptr;
}

class GuardFinder {
public:
  explicit GuardFinder(Function &function) : dominators(function), postDominators(function) {}

  /// The block with the first test of the innermost such `if` around `guarded`, or null.
  BasicBlock *find(BasicBlock &guarded) const {
    for (const DomTreeNode *node = dominators.getNode(&guarded); node; node = node->getIDom())
      if (BasicBlock *first = firstTestOfIf(*node->getBlock(), guarded))
        return first;
    return nullptr;
  }

private:
  /// Null unless `test` is the last test of an `if` around `guarded` that has no return in it.
  BasicBlock *firstTestOfIf(BasicBlock &test, BasicBlock &guarded) const {
    BasicBlock *end = elseOf(test);
    if (!end || &test == &guarded || dominators.dominates(end, &guarded) ||
        !postDominators.dominates(end, &test))
      return nullptr;
    BasicBlock *first = &test;
    unsigned tests = 1;
    for (; first->getSinglePredecessor() && elseOf(*first->getSinglePredecessor()) == end; ++tests)
      first = first->getSinglePredecessor();

    // Besides the tests, only the end of the body may lead there. A loop's body leads back.
    const auto isInBody = [&](BasicBlock *block) {
      return dominators.dominates(test.getTerminator()->getSuccessor(0), block);
    };
    const bool isIf = isInBody(&guarded) && end->hasNPredecessors(tests + 1) &&
                      any_of(predecessors(end), isInBody) && none_of(predecessors(first), isInBody);
    return isIf ? first : nullptr;
  }

  DominatorTree dominators;
  PostDominatorTree postDominators;
};

} // namespace

void noteBarrierGuards(Module &module, const DeviceOptions &options) {
  // A guard is matched with its barrier by their line.
  if (!options.keepLines)
    return;
  SmallVector<Function *> barriers;
  for (Function &function : module)
    if (meetingOf(function) == Meeting::Block)
      barriers.push_back(&function);
  const FunctionSet waiting = transitiveCallers(barriers);

  for (Function *function : waiting) {
    if (function->isDeclaration() || !isAsClangLeftIt(*function))
      continue;
    const GuardFinder guards(*function);
    SmallPtrSet<BasicBlock *, 4> marked;
    for (Instruction &instruction : instructions(*function)) {
      const auto *call = dyn_cast<CallInst>(&instruction);
      if (!call || !waiting.contains(call->getCalledFunction()))
        continue;
      if (BasicBlock *test = guards.find(*instruction.getParent());
          test && marked.insert(test).second)
        markPlace(*test->getTerminator(), instruction, isa::NoteKind::BarrierGuard, "", nullptr);
    }
  }
}

} // namespace vx
