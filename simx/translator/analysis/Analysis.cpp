// A node's state is worked out afresh from its edges each time, so that early guesses leave no
// trace. Only the heads of loops also remember what they were, which makes the analysis end.
#include "simx/translator/analysis/Analysis.h"

#include "isa/model/Semantics.h"
#include "simx/engine/CallPath.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"

#include <set>
#include <stdexcept>

namespace vx::simx::jit {
namespace {

constexpr size_t kMaxVisitsPerNode = 400;

/// Of a node whose last step is interpreted, apart from that step's own result.
RegSet likelyChangedBy(const Node &node) {
  // sp, s0 to s11, and fs0 to fs11.
  constexpr RegSet kCalleeSaved = 0x0FFC'0300'0FFC'0304;
  if (node.last().operation.isIn(Action::Jal, Action::Jalr))
    return kAllRegisters.any & ~kCalleeSaved;
  const bool mayChangeAny = node.escapes || node.last().is(Action::Tmc);
  return mayChangeAny ? kAllRegisters.any & ~setOf(kStackPointerReg) : 0;
}

} // namespace

bool leavesNest(const Node &node, unsigned successor) {
  return node.successors[successor] == node.nest->after;
}

Analysis::Analysis(const Graph &graph)
    : graph(graph), inference(graph.program.specialization), facts(graph.nodes.size()) {
  for (const Node *node : graph.nodes) {
    facts[node->number].onEdges.resize(node->successors.size());
    for (const auto [index, successor] : llvm::enumerate(node->successors))
      if (successor != nullptr && graph.covers(*node, *successor))
        facts[successor->number].incoming.push_back({node, static_cast<unsigned>(index)});
  }

  std::set<uint32_t> pending{0};
  for (size_t visits = 0; !pending.empty(); ++visits) {
    if (visits > kMaxVisitsPerNode * facts.size())
      throw std::runtime_error("the forms of its registers do not settle");
    const Node &node = *graph.nodes[pending.extract(pending.begin()).value()];
    Facts &known = facts[node.number];
    std::optional<State> state = node.number == 0 ? initialState() : merge(node);
    if (state == known.atStart)
      continue;
    known.atStart = state;
    if (state)
      propagate(node, std::move(*state));
    else
      std::ranges::fill(known.onEdges, std::nullopt);
    for (const Node *successor : node.successors)
      if (successor != nullptr)
        pending.insert(successor->number);
  }
}

const State *Analysis::stateAt(const Node *node) const {
  if (node == nullptr || node->number == kNone)
    return nullptr;
  const std::optional<State> &state = facts[node->number].atStart;
  return state ? &*state : nullptr;
}

const State *Analysis::stateOn(const Node &node, unsigned successor) const {
  const std::optional<State> &state = facts[node.number].onEdges[successor];
  return state ? &*state : nullptr;
}

llvm::SmallVector<Analysis::Edge> Analysis::edgesInto(const Node &node) const {
  return llvm::filter_to_vector(facts[node.number].incoming, [&](const Edge &edge) {
    return stateOn(*edge.from, edge.successor) != nullptr;
  });
}

State Analysis::initialState() {
  State state;
  if (!inference.specialization.followsKernelAbi)
    std::ranges::fill(state.forms, inference.forms.intern(constantForm(0)));
  state.forgetDead(graph.nodes.front()->demand);
  return state;
}

std::optional<State> Analysis::merge(const Node &node) {
  const llvm::SmallVector<Edge> edges = edgesInto(node);
  if (edges.empty())
    return std::nullopt;
  llvm::SmallVector<const State *> states;
  for (const Edge &edge : edges)
    states.push_back(stateOn(*edge.from, edge.successor));
  const Nest *left = leavesNest(*edges[0].from, edges[0].successor) ? edges[0].from->nest : nullptr;
  if (states.size() == 1 && left == nullptr && !node.isLoopHead)
    return *states.front();

  if (const State *previous = stateAt(&node); previous != nullptr && node.isLoopHead)
    states.push_back(previous);
  State result;
  for (const State *state : states) {
    result.diverging |= state->diverging & lowBits(node.nest->level + 1);
    result.loaded |= state->loaded;
  }
  for (Variable variable = 0; variable < states.front()->forms.size(); ++variable)
    result.set(variable, mergeVariable(node, variable, states, left));
  return result;
}

FormId Analysis::mergeVariable(const Node &node, Variable variable,
                               llvm::ArrayRef<const State *> states, const Nest *left) {
  Forms &forms = inference.forms;
  const bool isSlot = variable >= kFirstSlot;
  const unsigned level = (left != nullptr ? left : node.nest)->level;
  FormId first = kNoForm;
  bool isWritten = false;
  bool agree = true;
  Meeting meeting{.isFloat = !isSlot && isFloatReg(variable),
                  .onlyLowWord = node.demand.needsOnlyLowWord(variable)};
  for (const State *state : states) {
    const FormId id = (*state)[variable];
    if (isSlot && id == kNoForm)
      return kNoForm;
    if (id == kNoForm)
      continue;
    first = first != kNoForm ? first : id;
    isWritten = isWritten || forms[id].level >= level;
    agree = agree && id == first;
    meeting.isFloat = meeting.isFloat || forms[id].vector == VectorKind::Singles;
    meeting.isDivergent = meeting.isDivergent || (left != nullptr && state->divergesAt(level));
  }
  // What no path has written since the nest began is the same on all, and the first is the newest.
  if (!isWritten || (agree && left == nullptr))
    return first;

  if (meeting.isDivergent && concernsOneSide(node, variable))
    meeting.isDivergent = false;
  std::optional<Form> result;
  for (const State *state : llvm::reverse(states))
    if (const FormId id = (*state)[variable]; id != kNoForm)
      result = forms.join(result.value_or(forms[id]), forms[id], meeting);
  if (!result)
    return kNoForm;
  // A form that suits what two have become may not suit what they were.
  const auto fits = [&](const State *state) {
    return forms.canConvert(forms[(*state)[variable]], *result, meeting.onlyLowWord);
  };
  if (!llvm::all_of(states, fits))
    result = joinAsVector(*result, *result, meeting);
  result->level = node.nest->level;
  if (isSlot)
    result = slotForm(*result);
  const State *previous = node.isLoopHead ? stateAt(&node) : nullptr;
  if (previous != nullptr && (*previous)[variable] != kNoForm) {
    const Form &old = forms[(*previous)[variable]];
    if (!result->liesIn(old.lowest, old.highest))
      widenRange(*result, meeting.isFloat);
  }
  return forms.intern(*result);
}

bool Analysis::concernsOneSide(const Node &after, Variable variable) const {
  const llvm::SmallVector<Edge, 2> &edges = facts[after.number].incoming;
  if (edges.empty() || edges.front().from->ending != Node::Joins)
    return false;
  const auto isIndifferent = [&](const Nest *side) {
    return !side->start->demand.isLive(variable) && llvm::none_of(edges, [&](const Edge &edge) {
      return edge.from->nest == side && edge.from->last().after.isLive(variable);
    });
  };
  const Nest *side = edges.front().from->nest;
  return isIndifferent(side) || isIndifferent(side->otherSide);
}

void Analysis::propagate(const Node &node, State state) {
  Form tested, other;
  for (const Step &step : node.steps) {
    tested = inference.formIn(state, step.a);
    other = inference.formIn(state, step.b);
    inference.apply(state, step, inference.plan(state, step), node.nest->level);
  }
  for (unsigned successor = 0; successor < node.successors.size(); ++successor)
    facts[node.number].onEdges[successor] = follow(node, state, successor, tested, other);
}

/// `tested` and `other` are the operands of the node's last step.
std::optional<State> Analysis::follow(const Node &node, State state, unsigned successor,
                                      const Form &tested, const Form &other) {
  Forms &forms = inference.forms;
  const Node *target = node.successors[successor];
  if (target == nullptr)
    return std::nullopt;
  switch (node.ending) {
  case Node::Branches:
    if (!node.decision && tested.isConstant() && other.isConstant() &&
        isBranchTaken(node.last().operation.action, tested.constant, other.constant) !=
            (successor == 1))
      return std::nullopt;
    break;
  case Node::Splits:
  case Node::Predicates: {
    if (tested.isConstant() && (tested.constant & 1) != successor)
      return std::nullopt;
    const unsigned level = std::max(node.nest->level, target->nest->level);
    state.diverging |= tested.isUniform() ? 0 : 1U << level;
    if (target->decision && node.last().a != 0) {
      Form bit = constantForm(successor);
      bit.level = level;
      state.forms[node.last().a] = forms.intern(bit);
    }
    break;
  }
  case Node::Retires:
    if (inference.specialization.followsKernelAbi)
      return State();
    state.forms.resize(kFirstSlot);
    [[fallthrough]];
  case Node::Waits:
    state.loaded = 0;
    break;
  case Node::Interpreted:
    // Only a guess: a warp comes back only if its registers fit.
    for (const unsigned reg : SetBits(likelyChangedBy(node))) {
      Form anything = vectorForm();
      anything.level = node.nest->level;
      state.forms[reg] = forms.intern(anything);
    }
    break;
  default:
    break;
  }
  state.tidySingles = 0;
  state.forgetDead(target->demand);
  return state;
}

} // namespace vx::simx::jit
