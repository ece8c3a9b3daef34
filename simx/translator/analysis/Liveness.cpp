#include "simx/translator/analysis/Liveness.h"

#include "simx/translator/analysis/Foresight.h"

#include "llvm/ADT/STLExtras.h"

#include <utility>

namespace vx::simx::jit {
namespace {

constexpr RegSet kFloatRegisters = ~RegSet{0} << kFirstFloatReg;

RegSet readWholeByInteger(const Step &step, bool isResultWhole) {
  const Operation operation = step.operation;
  const int32_t immediate = step.instruction.immediate;
  if (operation.type == Type::I32 || (!isResultWhole && keepsToLowWords(operation.action)))
    return 0;
  if (step.hasImmediate &&
      ((step.is(Action::Sll) && immediate >= 32) || (step.is(Action::And) && immediate >= 0)))
    return 0;
  if (operation.isIn(Action::CzeroEqz, Action::CzeroNez) && !isResultWhole)
    return setOf(step.b);
  const bool shifts = step.is(Action::Sll) || step.is(Action::Srl) || step.is(Action::Sra);
  return setOf(step.a) | (shifts ? 0 : setOf(step.b));
}

/// Of the integer registers that the step reads, those whose upper halves matter.
RegSet readWhole(const Step &step, bool isResultWhole) {
  const Operation operation = step.operation;
  const RegSet all = setOf(step.a) | setOf(step.b) | setOf(step.c);
  if (operation.isIntegerArithmetic())
    return readWholeByInteger(step, isResultWhole);
  if (operation.accessesMemory())
    return bytesOf(operation.type) < 8 ? setOf(step.a) : all;
  if (operation.isFloatArithmetic())
    return bytesOf(operation.source) < 8 ? 0 : all;
  if (operation.isShuffle())
    return isResultWhole ? setOf(step.a) : 0;
  if (operation.isVote() || operation.isIn(Action::Split, Action::SplitN) ||
      operation.isIn(Action::Pred, Action::PredN))
    return 0;
  return all;
}

RegSet readBy(const Step &step, Demand after) {
  if (!step.operation.isWarpProduct())
    return setOf(step.a) | setOf(step.b) | setOf(step.c);
  const TilePart part = liveTilePart(after);
  return RegSet{part.factors() | part.sums()} << kFirstFloatReg;
}

Demand demandBefore(const Step &step, Demand after) {
  if (step.isArithmetic() && !after.isLive(step.d))
    return after;
  const RegSet reads = readBy(step, after);
  const RegSet writes = step.writes();
  const RegSet whole = readWhole(step, (after.whole & writes) != 0) | (reads & kFloatRegisters);
  return {(after.any & ~writes) | reads, (after.whole & ~writes) | whole};
}

Demand demandOnTheWay(const Foresight &sight) {
  Demand demand = sight.outcome->demand;
  for (const Node *node : llvm::reverse(sight.way))
    for (const Step &step : llvm::reverse(node->steps))
      demand = demandBefore(step, demand);
  return demand;
}

Demand demandAfter(const Graph &graph, const Foresights &sights, const Node &node) {
  if (node.escapes || graph.breaksNesting)
    return kAllRegisters;
  if (const auto sight = sights.find(&node); sight != sights.end())
    return demandOnTheWay(sight->second);
  Demand demand;
  if (node.ending != Node::Retires || !graph.program.specialization.followsKernelAbi)
    for (const Node *successor : node.successors)
      if (successor != nullptr)
        demand = demand | successor->demand;
  return demand;
}

} // namespace

void findDemands(Graph &graph) {
  const Foresights sights = findForesights(graph);
  for (bool changed = true; std::exchange(changed, false);) {
    for (Node *node : llvm::reverse(graph.nodes)) {
      Demand demand = demandAfter(graph, sights, *node);
      for (Step &step : llvm::reverse(node->steps)) {
        step.after = demand;
        step.before = demand = graph.breaksNesting ? kAllRegisters : demandBefore(step, demand);
      }
      changed |= std::exchange(node->demand, demand) != demand;
    }
  }
}

} // namespace vx::simx::jit
