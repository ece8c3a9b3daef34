// Translates control flow. A trace follows the path that the warp takes now, for as long as the
// mask stays the same or soon comes back. Other changes of it are the interpreter's job.
#include "simx/model/Semantics.h"
#include "simx/translator/Recorder.h"

namespace vx::simx {
namespace {

using x86::CondCode;

constexpr std::pair<Action, CondCode> kBranchConditions[] = {
    {Action::Beq, CondCode::kE},  {Action::Bne, CondCode::kNE}, {Action::Blt, CondCode::kL},
    {Action::Bge, CondCode::kGE}, {Action::Bltu, CondCode::kB}, {Action::Bgeu, CondCode::kAE}};

/// The most instructions, on all its paths together, of a divergent region that a trace takes in.
constexpr unsigned kMaxRegionLength = 96;

/// The active lanes for which `predicate` of the two operands holds now.
template <class Predicate> LaneMask observe(const Recorder &r, Predicate predicate) {
  LaneMask lanes = 0;
  for (const unsigned lane : SetBits(r.warp.mask))
    if (predicate(r.warp.peek(r.op().a, lane), r.warp.peek(r.op().b, lane)))
      lanes |= 1U << lane;
  return lanes;
}

LaneMask observeCondition(const Recorder &r) {
  return observe(r, [](uint64_t a, uint64_t) { return (a & 1) != 0; });
}

Node isUnanimous(Recorder &r, Scalar ayes) {
  const Scalar noes = r.scalars.compute({Action::Xor}, ayes, r.activeLanes());
  return r.equals(r.scalars.compute({Action::Mul}, ayes, noes), Scalar::constant(0));
}

/// The exit for when the guards have passed, but this warp is about to fail them.
Exit afterIt(const Recorder &r) { return {Exit::Jump, r.op().next, r.executed() + 1}; }

std::optional<Exit> branch(Recorder &r) {
  const Op &op = r.op();
  const Action action = op.operation.action;
  const LaneMask taking =
      observe(r, [action](uint64_t a, uint64_t b) { return isBranchTaken(action, a, b); });
  if (taking != 0 && taking != r.warp.mask)
    return r.interpretIt();

  const std::optional<Scalar> a = uniformIn(r.read(op.a));
  const std::optional<Scalar> b = uniformIn(r.read(op.b));
  Node isTaken;
  if (a && b) {
    if (a->isConstant() && b->isConstant())
      return std::nullopt;
    const auto *row =
        std::ranges::find(kBranchConditions, action, &std::pair<Action, CondCode>::first);
    isTaken = Lir::test(Inst::kIdCmp, r.scalars.reg(*a), r.scalars.operand(*b), row->second);
  } else {
    const Scalar ayes = r.activeAmong(compareOperands(r, action));
    r.guard({isUnanimous(r, ayes)}, r.interpretIt());
    isTaken = Lir::test(Inst::kIdCmp, r.scalars.reg(ayes), imm(0), CondCode::kNE);
  }
  if (taking == 0)
    isTaken.passesIf = x86::negateCond(isTaken.passesIf);
  r.guard({isTaken}, {Exit::Jump, taking != 0 ? op.next : op.target, r.executed() + 1});
  // The branch may be all that keeps later accesses in range.
  r.rangeChecks.clear();
  return std::nullopt;
}

std::optional<Exit> jump(Recorder &r) {
  const Op &op = r.op();
  if (op.operation.action == Action::Jalr) {
    const std::optional<Scalar> target = uniformIn(r.read(op.a));
    if (!target || !r.maySpeculate())
      return r.interpretIt();
    if (!target->isConstant())
      r.guard({r.equals(*target, Scalar::constant(r.observedBase(op.a, kUniform)))},
              r.translateAgain());
  }
  r.write(op.d, PatternValue{kUniform, Scalar::constant(op.next->pc)});
  return std::nullopt;
}

/// Whether every path from `op` soon closes `depth` splits, by instructions that a trace can hold.
bool rejoinsSoon(const Op *op, unsigned depth, unsigned &budget) {
  for (; op->handler != nullptr; op = op->operation.action == Action::Jal ? op->target : op->next) {
    const Operation operation = op->operation;
    const bool isHeld = op->isControl ? operation.isIn(Action::Beq, Action::Jal) ||
                                            operation.isIn(Action::Split, Action::Join)
                                      : !operation.isAtomic();
    if (!isHeld || budget == 0)
      return false;
    --budget;
    if (operation.isIn(Action::Split, Action::SplitN))
      ++depth;
    if (operation.action == Action::Join && --depth == 0)
      return true;
    if (operation.isBranch() && !rejoinsSoon(op->target, depth, budget))
      return false;
  }
  return true; // No warp has gone this way.
}

/// Whether one of a split's groups reaches the join without touching memory, so that it does not
/// matter which runs first. The condition must be 0 or 1.
bool groupsCommute(const Op &split) {
  const auto endOfArithmetic = [](const Op *op, RegSet mustKeep) {
    while (op->handler != nullptr && (op->writes & mustKeep) == 0 &&
           (op->operation.isIntegerArithmetic() || op->operation.isFloatArithmetic()))
      op = op->next;
    return op;
  };
  const auto onlyComputes = [&](const Op *op) {
    const Op *end = endOfArithmetic(op, 0);
    return end->operation.action == Action::Join && end->a == split.d;
  };
  const Op *fork = endOfArithmetic(split.next, setOf(split.a));
  return fork->operation.isIn(Action::Beq, Action::Bne) && fork->a == split.a && fork->b == 0 &&
         split.d != split.a && (onlyComputes(fork->next) || onlyComputes(fork->target));
}

/// Guards that the split diverges as it does now, and returns the group that runs first.
Scalar guardDivergence(Recorder &r, Scalar ayes, LaneMask observedAyes) {
  Scalars &scalars = r.scalars;
  const Scalar noes = scalars.compute({Action::Xor}, ayes, r.activeLanes());
  const bool ayesWinTies = r.op().operation.action == Action::Split;
  const int margin = std::popcount(r.warp.mask & ~observedAyes) - std::popcount(observedAyes);
  const bool ayesGoFirst = margin > 0 || (margin == 0 && ayesWinTies);

  Node diverges = isUnanimous(r, ayes);
  diverges.passesIf = CondCode::kNE;
  std::vector<Node> tests = {diverges};
  if (!std::holds_alternative<Truth>(r.read(r.op().a)) || !groupsCommute(r.op())) {
    const CondCode ayesFirst = ayesWinTies ? CondCode::kBE : CondCode::kB;
    tests.push_back(Lir::test(Inst::kIdCmp, scalars.reg(r.countLanes(ayes)),
                              scalars.reg(r.countLanes(noes)),
                              ayesGoFirst ? ayesFirst : x86::negateCond(ayesFirst)));
  }
  r.guard({Lir::test(Inst::kIdCmp, scalars.reg(r.divergenceDepth()), imm(r.warp.divergences.size()),
                     CondCode::kB)},
          r.interpretIt());
  r.guard(tests, r.translateAgain());
  return ayesGoFirst ? ayes : noes;
}

std::optional<Exit> split(Recorder &r) {
  const Op &op = r.op();
  const PatternValue token{kUniform, r.divergenceDepth()};
  if (uniformIn(r.read(op.a))) {
    r.write(op.d, token);
    return std::nullopt;
  }

  const LaneMask observed = observeCondition(r);
  const bool diverges = observed != 0 && observed != r.warp.mask;
  unsigned budget = kMaxRegionLength;
  const bool isShort = rejoinsSoon(op.next, 1, budget);
  const Scalar ayes = r.activeAmong(conditionOf(r, op.a));
  if (diverges && isShort) {
    const Scalar first = guardDivergence(r, ayes, observed);
    r.write(op.d, token);
    r.enterRegion(first);
    return std::nullopt;
  }
  r.guard({isUnanimous(r, ayes)}, isShort ? r.translateAgain() : r.interpretIt());
  r.write(op.d, token);
  return diverges ? std::optional(afterIt(r)) : std::nullopt;
}

std::optional<Exit> join(Recorder &r) {
  const std::optional<Scalar> token = uniformIn(r.read(r.op().a));
  const Scalar depth = r.divergenceDepth();
  if (token == depth)
    return std::nullopt;
  if (r.isInRegion() && token == depth + -1) {
    r.joinGroup();
    return std::nullopt;
  }
  if (!token)
    return r.interpretIt();
  r.guard({r.equals(*token, depth)}, r.interpretIt());
  const bool staysOn = r.observedBase(r.op().a, kUniform) == r.warp.depth;
  return staysOn ? std::nullopt : std::optional(afterIt(r));
}

std::optional<Exit> keepLanes(Recorder &r) {
  const Op &op = r.op();
  const bool isNegated = op.operation.action == Action::PredN;
  if (const std::optional<Scalar> condition = uniformIn(r.read(op.a))) {
    r.guard({Lir::test(Inst::kIdTest, r.scalars.reg(*condition), imm(1),
                       isNegated ? CondCode::kZ : CondCode::kNZ)},
            r.interpretIt());
  } else {
    const Scalar ayes = r.activeAmong(conditionOf(r, op.a));
    r.guard({r.equals(ayes, isNegated ? Scalar::constant(0) : r.activeLanes())}, r.interpretIt());
  }
  r.rangeChecks.clear();
  const bool staysOn = observeCondition(r) == (isNegated ? 0 : r.warp.mask);
  return staysOn ? std::nullopt : std::optional(afterIt(r));
}

Exit setLanes(Recorder &r) {
  if (r.op().a != 0 || r.isInRegion())
    return r.interpretIt();
  Op &resume = r.warp.context->code.at(r.op().next->pc - kDispatchWindowBytes);
  return {Exit::Retire, &resume, r.executed() + 1};
}

} // namespace

std::optional<Exit> translateControl(Recorder &r) {
  const Operation operation = r.op().operation;
  if (operation.isBranch())
    return branch(r);
  if (operation.isIn(Action::Jal, Action::Jalr))
    return jump(r);
  if (operation.isIn(Action::Split, Action::SplitN))
    return split(r);
  if (operation.isIn(Action::Pred, Action::PredN))
    return keepLanes(r);
  if (operation.action == Action::Join)
    return join(r);
  return operation.action == Action::Tmc ? setLanes(r) : r.interpretIt();
}

} // namespace vx::simx
