// A lane remembers its target as a number in a phi of the hub. Each phi of a target gets a
// counterpart there too, which is poison for the lanes that are bound elsewhere.

#include "passes/divergence/Funnel.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace vx {
namespace {

class FunnelBuilder {
public:
  FunnelBuilder(ArrayRef<Edge> edges, ArrayRef<BasicBlock *> targets, const char *name)
      : targets(targets), builder(targets.front()->getContext()) {
    for (const Edge &edge : edges)
      sources[edge.from].push_back(edge.to);
    funnel.hub = createBlock(name, edges.back().from);
    builder.SetInsertPoint(funnel.hub);
  }

  Funnel build() {
    SmallVector<SmallVector<std::pair<PHINode *, Value *>>> carried;
    for (BasicBlock *target : targets) {
      carried.emplace_back();
      for (PHINode &phi : target->phis())
        carried.back().emplace_back(&phi, carry(phi));
    }
    PHINode *selector = targets.size() > 1 ? createSelector() : nullptr;
    for (const auto &[source, ownTargets] : sources)
      redirect(*source, ownTargets);

    for (const auto [index, target] : enumerate(targets)) {
      BasicBlock *last = builder.GetInsertBlock();
      if (index + 1 < targets.size())
        dispatchTo(index, selector);
      else if (!selector)
        builder.CreateBr(target);
      for (const auto &[phi, value] : carried[index])
        phi->addIncoming(value, last);
    }
    return funnel;
  }

private:
  static BasicBlock *createBlock(const char *name, BasicBlock *after) {
    return BasicBlock::Create(after->getContext(), name, after->getParent(), after->getNextNode());
  }

  /// Takes the funnelled edges out of a target's phi, and returns its value by way of the hub.
  Value *carry(PHINode &phi) {
    PHINode *merged = builder.CreatePHI(phi.getType(), sources.size(), phi.getName());
    for (const auto &[source, ownTargets] : sources) {
      Value *value = is_contained(ownTargets, phi.getParent())
                         ? phi.removeIncomingValue(source, /*DeletePHIIfEmpty=*/false)
                         : PoisonValue::get(phi.getType());
      merged->addIncoming(value, source);
    }
    if (!all_of(merged->incoming_values(), IsaPred<PoisonValue>))
      return merged;
    merged->eraseFromParent();
    return PoisonValue::get(phi.getType());
  }

  /// With two targets the selector is the condition itself, so the first is number 1.
  Value *numberOf(BasicBlock *target) {
    const size_t index = find(targets, target) - targets.begin();
    return builder.getInt64(targets.size() - 1 - index);
  }

  PHINode *createSelector() {
    PHINode *selector = builder.CreatePHI(builder.getInt64Ty(), sources.size(), "target");
    for (const auto &[source, ownTargets] : sources) {
      Value *number = numberOf(ownTargets.front());
      if (ownTargets.size() == 2) {
        auto *branch = cast<BranchInst>(source->getTerminator());
        number = IRBuilder<>(branch).CreateSelect(branch->getCondition(),
                                                  numberOf(branch->getSuccessor(0)),
                                                  numberOf(branch->getSuccessor(1)));
      }
      selector->addIncoming(number, source);
    }
    return selector;
  }

  void redirect(BasicBlock &source, ArrayRef<BasicBlock *> ownTargets) const {
    if (ownTargets.size() == 2)
      ReplaceInstWithInst(source.getTerminator(), BranchInst::Create(funnel.hub));
    else
      source.getTerminator()->replaceSuccessorWith(ownTargets.front(), funnel.hub);
  }

  void dispatchTo(size_t index, Value *selector) {
    const bool isLastTest = index + 2 == targets.size();
    BasicBlock *rest =
        isLastTest ? targets.back() : createBlock("dispatch", builder.GetInsertBlock());
    Value *isTarget = isLastTest
                          ? builder.CreateTrunc(selector, builder.getInt1Ty(), "", /*IsNUW=*/true)
                          : builder.CreateICmpEQ(selector, numberOf(targets[index]));
    funnel.dispatch.push_back(builder.CreateCondBr(isTarget, targets[index], rest));
    if (!isLastTest)
      builder.SetInsertPoint(rest);
  }

  ArrayRef<BasicBlock *> targets;
  MapVector<BasicBlock *, SmallVector<BasicBlock *, 2>> sources;
  IRBuilder<> builder;
  Funnel funnel{};
};

} // namespace

Funnel funnelEdges(ArrayRef<Edge> edges, ArrayRef<BasicBlock *> targets, const char *name) {
  return FunnelBuilder(edges, targets, name).build();
}

} // namespace vx
