#include "simx/translator/analysis/Graph.h"

#include "simx/engine/CallPath.h"

#include "llvm/ADT/STLExtras.h"

#include <utility>

namespace vx::simx::jit {
namespace {

// Sizes are in instructions, copies included. Once the graph is past a budget, recursive calls,
// other calls and in the end all code are left to the interpreter.
constexpr size_t kNodeSize = 4;
constexpr size_t kRecursionBudget = 3'000;
constexpr size_t kMaxCallBudget = 40'000;
/// Copies of functions may make the graph this many times the size of the program.
constexpr size_t kMaxGrowth = 24;
/// Code that has not run is explored only to learn which registers it reads.
constexpr size_t kUncoveredBudget = 200'000;

constexpr unsigned kMaxRecursion = 16;

bool isTranslatableCsr(const Step &step, const Specialization &specialization) {
  using isa::Csr;
  const Csr csr{step.instruction.csr};
  constexpr Csr kOthers[] = {Csr::LaneId,    Csr::ActiveLanes,     Csr::BlockWarps, Csr::BlockIdX,
                             Csr::BlockIdY,  Csr::BlockIdZ,        Csr::BlockDimX,  Csr::BlockDimY,
                             Csr::BlockDimZ, Csr::NumLanes,        Csr::Mcycle,     Csr::Minstret,
                             Csr::Frm,       Csr::SharedWindowBase};
  return !writesCsr(step.instruction) &&
         (llvm::is_contained(kFrameCsrs, csr) || llvm::is_contained(kOthers, csr) ||
          (csr == Csr::KernelEntry && specialization.entry != kNone));
}

bool endsNode(const Step &step, const Specialization &specialization) {
  return step.operation.isControl() ||
         step.operation.isIn(Action::LoadReserved, Action::StoreConditional) ||
         (step.operation.isCsr() && !isTranslatableCsr(step, specialization));
}

void groupAccesses(std::vector<Step> &steps) {
  for (auto leader = steps.begin(); leader != steps.end(); ++leader) {
    if (!leader->operation.isIn(Action::Load, Action::Store) || leader->group.leader != kNone)
      continue;
    const unsigned bytes = bytesOf(leader->operation.type);
    const int32_t first = leader->instruction.immediate;
    AccessGroup group{leader->offset, first, first, false};
    llvm::SmallVector<Step *> members;
    for (Step &step : llvm::make_range(leader, steps.end())) {
      const int32_t immediate = step.instruction.immediate;
      if (step.operation.isIn(Action::Load, Action::Store) && step.a == leader->a &&
          bytesOf(step.operation.type) == bytes && (immediate - first) % bytes == 0) {
        group = {group.leader, std::min(group.lowest, immediate),
                 std::max(group.highest, immediate), group.writes || step.is(Action::Store)};
        members.push_back(&step);
      }
      if (step.d == leader->a && step.d != 0)
        break;
    }
    for (Step *member : members) {
      member->group = group;
      member->caution = std::max(member->caution, leader->caution);
    }
  }
}

/// Compilers choose between two values with a pair of czeros on one condition, and an or.
void findSelections(std::vector<Step> &steps) {
  std::array<const Step *, kArchitecturalRegs> writers{};
  llvm::DenseMap<const Step *, const Step *> conditionWriters;
  for (Step &step : steps) {
    const Step *left = writers[step.a];
    const Step *right = writers[step.b];
    if (step.operation.isIn(Action::CzeroEqz, Action::CzeroNez))
      conditionWriters[&step] = right;
    step.selects = step.is(Action::Or) && conditionWriters.contains(left) &&
                   conditionWriters.contains(right) &&
                   left->operation.action != right->operation.action && left->b == right->b &&
                   conditionWriters[left] == conditionWriters[right];
    if (step.d != 0)
      writers[step.d] = &step;
  }
}

} // namespace

const Nest *Nest::scope() const {
  const Nest *nest = this;
  while (nest->kind == Call)
    nest = nest->parent;
  return nest->kind == Kernel ? nullptr : nest;
}

Graph::Graph(const Program &program)
    : program(program),
      callBudget(std::min(kMaxGrowth * program.instructions().size(), kMaxCallBudget)) {
  std::deque<Node *> covered{&addNode(program.specialization.start, nests.emplace_back())};
  std::deque<Node *> uncovered;
  while (!covered.empty() || !uncovered.empty()) {
    isPastCoverage = isPastCoverage || covered.empty();
    std::deque<Node *> &queue = covered.empty() ? uncovered : covered;
    Node &node = *queue.front();
    queue.pop_front();
    if (std::exchange(node.isExpanded, true))
      continue;
    expand(node);
    for (Node *successor : node.successors)
      if (successor != nullptr)
        (covers(node, *successor) ? covered : uncovered).push_back(successor);
  }
  number();
}

bool Graph::covers(const Node &from, const Node &to) const {
  return from.ending != Node::Branches || program.wasExecuted(to.offset);
}

Node &Graph::addNode(uint32_t offset, Nest &nest) {
  Node &node = allNodes.emplace_back();
  node.offset = offset;
  node.nest = &nest;
  return node;
}

Node &Graph::nodeAt(uint32_t offset, Nest &outer) {
  Nest *nest = &outer;
  const uint32_t pred = program.loopAt(offset);
  if (pred != kNone && (outer.kind != Nest::Loop || outer.offset != pred) &&
      outer.level < kMaxLevels) {
    Nest *&loop = loopNests[{&outer, offset}];
    nest = loop = loop != nullptr ? loop : &addNest(Nest::Loop, outer, pred);
  }
  Node *&node = sharedNodes[{nest, offset}];
  return *(node = node != nullptr ? node : &addNode(offset, *nest));
}

Nest &Graph::addNest(Nest::Kind kind, Nest &parent, uint32_t offset) {
  Nest &nest = nests.emplace_back(Nest{kind, &parent, offset, parent.level, parent.callPath});
  if (kind == Nest::Call)
    nest.callPath = enterCall(parent.callPath, uint64_t{offset} - program.specialization.start);
  else
    ++nest.level;
  return nest;
}

void Graph::expand(Node &node) {
  const bool isShared = sharedNodes.lookup({node.nest, node.offset}) == &node;
  if (size >
      callBudget + 2 * program.instructions().size() + (isPastCoverage ? kUncoveredBudget : 0)) {
    node.escapes = true;
    return;
  }
  for (uint32_t offset = node.offset;; offset = node.endOffset()) {
    if (program.isMeetingPoint(offset) && !(isShared && offset == node.offset)) {
      node.ending = Node::Falls;
      node.successors = {&nodeAt(offset, *node.nest)};
      break;
    }
    const Step *step = program.at(offset);
    if (step == nullptr) {
      node.escapes = true;
      break;
    }
    node.steps.push_back(*step);
    if (endsNode(*step, program.specialization)) {
      end(node);
      break;
    }
  }
  size += node.steps.size() + kNodeSize;
  groupAccesses(node.steps);
  findSelections(node.steps);
}

void Graph::end(Node &node) {
  const Step &step = node.last();
  const Operation operation = step.operation;
  if (operation.isBranch()) {
    node.ending = Node::Branches;
    for (const uint32_t offset : {step.next(), step.target()}) {
      const bool isPossible = !node.decision || successorIf(step, *node.decision) == offset;
      node.successors.push_back(isPossible ? &nodeAt(offset, *node.nest) : nullptr);
    }
  } else if (operation.isIn(Action::Jal, Action::Jalr)) {
    endInJump(node);
  } else if (operation.isIn(Action::Split, Action::SplitN)) {
    endInSplit(node);
  } else if (step.is(Action::Join)) {
    endInJoin(node);
  } else if (operation.isIn(Action::Pred, Action::PredN)) {
    endInPred(node);
  } else if (step.is(Action::Bar)) {
    node.ending = Node::Waits;
    node.successors = {&nodeAt(step.next(), *node.nest)};
  } else if (step.is(Action::Tmc) && step.a == 0 && node.nest->level == 0) {
    node.ending = Node::Retires;
    node.successors = {&nodeAt(step.next() - kDispatchWindowBytes, nests.front())};
  } else if (operation.isIn(Action::Ecall, Action::Ebreak) &&
             program.specialization.followsKernelAbi) {
    node.ending = Node::Interpreted;
  } else {
    breaksNesting |= step.is(Action::Tmc) || step.is(Action::Mret);
    endInInterpreter(node, operation.isIn(Action::Ecall, Action::Wspawn));
  }
}

void Graph::endInInterpreter(Node &node, bool escapes) {
  const Step &step = node.last();
  node.ending = Node::Interpreted;
  node.escapes = escapes;
  const bool isJump = step.operation.isIn(Action::Jal, Action::Jalr);
  const bool retires = step.is(Action::Tmc) && step.a == 0;
  if (isJump ? isCall(step.instruction) : !retires)
    node.successors = {&nodeAt(step.next(), *node.nest)};
}

bool Graph::mayEnterCall(const Node &node) const {
  unsigned recursion = 0;
  for (const Nest *nest = node.nest; nest != nullptr; nest = nest->parent)
    recursion += nest->kind == Nest::Call && nest->offset == node.last().next() ? 1 : 0;
  if (recursion != 0)
    return recursion < kMaxRecursion && size < std::min(kRecursionBudget, callBudget) &&
           !isPastCoverage;
  return isPastCoverage || size < callBudget;
}

void Graph::endInJump(Node &node) {
  const Step &step = node.last();
  Nest &nest = *node.nest;
  node.ending = Node::Jumps;
  if (step.is(Action::Jalr) && isReturn(step.instruction) && nest.kind == Nest::Call) {
    node.successors = {&nodeAt(nest.offset, *nest.parent)};
    return;
  }

  const llvm::SmallVector<uint32_t, 2> targets = program.targetsOf(step);
  const bool calls = isCall(step.instruction);
  if (targets.empty() || (calls && !mayEnterCall(node)))
    return endInInterpreter(node, /*escapes=*/true);
  Nest &inner = calls ? addNest(Nest::Call, nest, step.next()) : nest;
  for (const uint32_t target : targets)
    node.successors.push_back(&nodeAt(target, inner));
  node.escapes = !program.hasFixedTarget(step);
}

void Graph::endInSplit(Node &node) {
  const Step &step = node.last();
  if (node.nest->level == kMaxLevels) {
    node.ending = Node::Interpreted;
    node.escapes = true;
    return;
  }
  node.ending = Node::Splits;
  Nest *sides[] = {&addNest(Nest::Side, *node.nest, step.next()),
                   &addNest(Nest::Side, *node.nest, step.next())};
  for (const bool bit : {false, true}) {
    Nest &side = *sides[bit];
    side.otherSide = sides[!bit];
    side.start = &addNode(step.next(), side);
    if (program.branchOn(step) != nullptr)
      side.start->decision = bit;
    node.successors.push_back(side.start);
  }
}

void Graph::endInJoin(Node &node) {
  const Step &step = node.last();
  Nest &side = *node.nest;
  if (side.kind != Nest::Side || (side.after != nullptr && side.after->offset != step.next())) {
    breaksNesting = true;
    node.ending = Node::Interpreted;
    return;
  }
  if (side.after == nullptr)
    side.after = side.otherSide->after = &addNode(step.next(), *side.parent);
  node.ending = Node::Joins;
  node.successors = {side.after};
}

void Graph::endInPred(Node &node) {
  const Step &step = node.last();
  Nest &loop = *node.nest;
  if (loop.kind != Nest::Loop || loop.offset != step.offset || loop.after != nullptr) {
    breaksNesting = true;
    return endInInterpreter(node, /*escapes=*/true);
  }
  node.ending = Node::Predicates;
  for (const bool bit : {false, true}) {
    const bool stays = bit != step.isNegated();
    Node &successor = addNode(step.next(), stays ? loop : *loop.parent);
    successor.decision = bit;
    loop.after = stays ? loop.after : &successor;
    node.successors.push_back(&successor);
  }
}

void Graph::number() {
  constexpr uint32_t kVisited = kNone - 1;
  std::vector<std::pair<Node *, size_t>> path{{&allNodes.front(), 0}};
  allNodes.front().number = kVisited;
  while (!path.empty()) {
    auto &[node, tried] = path.back();
    if (tried == node->successors.size()) {
      nodes.push_back(node);
      path.pop_back();
    } else if (Node *next = node->successors[tried++]; next != nullptr && next->number == kNone) {
      next->number = kVisited;
      path.emplace_back(next, 0);
    }
  }
  std::ranges::reverse(nodes);
  for (const auto [number, node] : llvm::enumerate(nodes))
    node->number = number;
  for (const Node *node : nodes)
    for (Node *successor : node->successors)
      if (successor != nullptr && successor->number <= node->number)
        successor->isLoopHead = true;
}

} // namespace vx::simx::jit
