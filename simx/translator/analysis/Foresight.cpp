#include "simx/translator/analysis/Foresight.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"

#include <utility>

namespace vx::simx::jit {
namespace {

/// In nodes, forwards and backwards.
constexpr unsigned kMaxDistance = 8;

/// Follows bit 0 of a register backwards, through copies, to where it is a constant.
struct Trail {
  Reg reg = 0;
  bool flips = false;

  bool isAtConstant() const { return reg == 0; }

  /// Returns false if the trail is lost.
  bool crossBack(llvm::ArrayRef<Step> steps) {
    for (const Step &step : llvm::reverse(steps)) {
      if (isAtConstant() || step.d != reg)
        continue;
      const isa::Opcode opcode = step.instruction.opcode;
      if (opcode != isa::Opcode::Addi && opcode != isa::Opcode::Xori)
        return false;
      reg = step.a;
      flips ^= (step.instruction.immediate & 1) != 0;
    }
    return true;
  }
};

class Seer {
public:
  explicit Seer(const Graph &graph) : predecessors(graph.nodes.size()) {
    for (const Node *node : graph.nodes)
      for (const Node *successor : node->successors)
        if (successor != nullptr)
          predecessors[successor->number].push_back(node);
  }

  std::optional<Foresight> lookFrom(const Node &join) const {
    Foresight sight;
    const Node *node = &join;
    while (node->ending == Node::Joins || node->ending == Node::Falls) {
      node = sight.way.emplace_back(node->successors.front());
      // There, lanes that are bound elsewhere would read this side's registers.
      const bool crossesLanes = llvm::any_of(node->steps, [](const Step &step) {
        return step.operation.isShuffle() || step.operation.isWarpProduct();
      });
      if (node->isLoopHead || crossesLanes || sight.way.size() > kMaxDistance)
        return std::nullopt;
    }
    if (node->ending != Node::Splits && node->ending != Node::Predicates)
      return std::nullopt;

    Trail trail{node->last().a};
    for (const Node *passed : llvm::reverse(sight.way))
      if (!trail.crossBack(llvm::ArrayRef(passed->steps).drop_back(passed == node ? 1 : 0)))
        return std::nullopt;
    const std::optional<bool> bit = bitAfter(join, trail);
    if (!bit)
      return std::nullopt;
    sight.outcome = node->successors[*bit ? 1 : 0];
    return sight;
  }

private:
  /// It does not look past a place at which the interpreter could hand a warp over.
  std::optional<bool> bitAfter(const Node &last, Trail trail) const {
    const Node *node = &last;
    for (unsigned distance = 0; distance < kMaxDistance && trail.crossBack(node->steps);
         ++distance) {
      if (trail.isAtConstant())
        return trail.flips;
      if (predecessors[node->number].size() != 1 || node->isLoopHead)
        break;
      const Node *after = std::exchange(node, predecessors[node->number].front());
      if (node->ending == Node::Splits && node->last().a == trail.reg &&
          node->last().d != trail.reg)
        return trail.flips != (after == node->successors[1]);
      if (node->ending != Node::Falls && node->ending != Node::Branches &&
          node->ending != Node::Splits)
        break;
    }
    return std::nullopt;
  }

  std::vector<llvm::SmallVector<const Node *, 2>> predecessors;
};

} // namespace

Foresights findForesights(const Graph &graph) {
  const Seer seer(graph);
  Foresights sights;
  for (const Node *node : graph.nodes)
    if (node->ending == Node::Joins)
      if (std::optional<Foresight> sight = seer.lookFrom(*node))
        sights[node] = std::move(*sight);
  return sights;
}

} // namespace vx::simx::jit
