#include "passes/products/Tiles.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/Local.h"

#include <map>

using namespace llvm;

namespace vx {
namespace {

using Followers = SmallSetVector<Instruction *, 16>;

/// The step whose sums this one adds to, if nothing else sees them.
CallInst *predecessorOf(const CallInst &step) {
  Value *source = nullptr;
  for (unsigned i = 0; i < kSumsOfStep; ++i) {
    auto *sum = dyn_cast<ExtractValueInst>(step.getArgOperand(FirstSum + i));
    if (!sum || !sum->hasOneUse() || sum->getIndices()[0] != i ||
        (source && source != sum->getAggregateOperand()))
      return nullptr;
    source = sum->getAggregateOperand();
  }
  auto *earlier = dyn_cast<CallInst>(source);
  if (!earlier || earlier->getCalledOperand() != step.getCalledOperand() ||
      !earlier->hasNUses(kSumsOfStep))
    return nullptr;
  return earlier->getArgOperand(Multiplier) == step.getArgOperand(Multiplier) ? earlier : nullptr;
}

/// In the order of their last steps.
std::vector<Chain> findChains(Function &function, const Function &callee, size_t longest) {
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  std::vector<Chain> chains;
  DenseMap<const CallInst *, size_t> endingAt;
  for (BasicBlock *block : ReversePostOrderTraversal(&function))
    for (Instruction &instruction : *block) {
      auto *step = dyn_cast<CallInst>(&instruction);
      if (!step || step->getCalledOperand() != &callee)
        continue;
      const CallInst *earlier = predecessorOf(*step);
      Chain chain;
      if (earlier && loops.getLoopFor(earlier->getParent()) == loops.getLoopFor(block))
        if (Chain &begun = chains[endingAt.at(earlier)]; begun.size() < longest)
          std::swap(chain, begun);
      chain.push_back(step);
      endingAt[step] = chains.size();
      chains.push_back(chain);
    }
  erase_if(chains, [](const Chain &chain) { return chain.empty(); });
  return chains;
}

/// What two chains must have in common to form a tile.
std::vector<const Value *> sharedPartOf(const Chain &chain) {
  std::vector<const Value *> part{chain.back()->getParent()};
  for (const CallInst *step : chain)
    for (const StepArgument argument : {Multiplier, UpperA, LowerA})
      part.push_back(step->getArgOperand(argument));
  return part;
}

/// What depends on a step's sums and comes before `place` in their block. Nothing if any of that
/// cannot wait until after it.
std::optional<Followers> followersBefore(CallInst &step, const Instruction &place) {
  Followers followers;
  followers.insert(&step);
  for (size_t next = 0; next < followers.size(); ++next)
    for (User *user : followers[next]->users()) {
      auto *follower = cast<Instruction>(user);
      if (follower->getParent() != place.getParent() || llvm::isa<PHINode>(follower) ||
          place.comesBefore(follower))
        continue;
      if (follower->mayReadOrWriteMemory() || follower->mayHaveSideEffects())
        return std::nullopt;
      followers.insert(follower);
    }
  return followers;
}

/// Moves the end of a chain to just in front of `place`, if it can, and its followers behind that.
bool postpone(const Chain &chain, Instruction &place) {
  std::optional<Followers> followers = followersBefore(*chain.back(), place);
  if (!followers)
    return false;
  auto moved = followers->takeVector();
  sort(moved, [](const Instruction *a, const Instruction *b) { return b->comesBefore(a); });
  for (Instruction *instruction : moved)
    instruction->moveAfter(&place);
  chain.back()->moveBefore(place.getIterator());
  return true;
}

} // namespace

SmallVector<Value *, 8> Tile::addends() const {
  SmallVector<Value *, 8> values;
  for (const Chain &chain : chains)
    append_range(values, drop_begin(chain.front()->args(), FirstSum));
  return values;
}

void Tile::replace(IRBuilderBase &builder, ArrayRef<Value *> sums) const {
  for (const Chain &chain : chains) {
    Value *result = PoisonValue::get(chain.back()->getType());
    for (unsigned i = 0; i < kSumsOfStep; ++i)
      result = builder.CreateInsertValue(result, sums.consume_front(), i);
    chain.back()->replaceAllUsesWith(result);
  }
  for (const Chain &chain : chains)
    for (CallInst *step : reverse(chain)) {
      for (User *sum : make_early_inc_range(step->users()))
        cast<Instruction>(sum)->eraseFromParent();
      step->eraseFromParent();
    }
}

std::vector<Tile> gatherTiles(Function &function, const Function &step, size_t longest) {
  removeUnreachableBlocks(function);
  std::vector<Tile> tiles;
  std::map<std::vector<const Value *>, size_t> halfEmpty;
  for (const Chain &chain : findChains(function, step, longest)) {
    const auto [entry, isFirst] = halfEmpty.try_emplace(sharedPartOf(chain), tiles.size());
    if (!isFirst && postpone(tiles[entry->second].chains.front(), *chain.back())) {
      tiles[entry->second].chains.push_back(chain);
      halfEmpty.erase(entry);
    } else {
      entry->second = tiles.size();
      tiles.push_back({{chain}});
    }
  }
  return tiles;
}

} // namespace vx
