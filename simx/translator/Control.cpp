// Translates control flow. A trace follows the path that the warp takes now, for as long as the
// mask stays the same; changing it is the interpreter's job.
#include "simx/model/Semantics.h"
#include "simx/translator/Recorder.h"

namespace vx::simx {
namespace {

using x86::CondCode;

constexpr std::pair<Action, CondCode> kBranchConditions[] = {
    {Action::Beq, CondCode::kE},  {Action::Bne, CondCode::kNE}, {Action::Blt, CondCode::kL},
    {Action::Bge, CondCode::kGE}, {Action::Bltu, CondCode::kB}, {Action::Bgeu, CondCode::kAE}};

std::optional<Scalar> uniformIn(Recorder &r, Reg reg) {
  const Value value = r.read(reg);
  const auto *patterned = std::get_if<PatternValue>(&value);
  if (patterned == nullptr || patterned->form != kUniform)
    return std::nullopt;
  return patterned->base;
}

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

  const std::optional<Scalar> a = uniformIn(r, op.a);
  const std::optional<Scalar> b = uniformIn(r, op.b);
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
    const std::optional<Scalar> target = uniformIn(r, op.a);
    if (!target || !r.maySpeculate())
      return r.interpretIt();
    if (!target->isConstant())
      r.guard({r.equals(*target, Scalar::constant(r.observedBase(op.a, kUniform)))},
              r.translateAgain());
  }
  r.write(op.d, PatternValue{kUniform, Scalar::constant(op.next->pc)});
  return std::nullopt;
}

Scalar divergenceDepth(Recorder &r) {
  return r.scalars.load(Type::U32, fieldOf(r.warp, r.warp.depth));
}

std::optional<Exit> split(Recorder &r) {
  const Op &op = r.op();
  const LaneMask ayes = observeCondition(r);
  if (!uniformIn(r, op.a))
    r.guard({isUnanimous(r, r.activeAmong(conditionOf(r, op.a)))}, r.interpretIt());
  r.write(op.d, PatternValue{kUniform, divergenceDepth(r)});
  return ayes == 0 || ayes == r.warp.mask ? std::nullopt : std::optional(afterIt(r));
}

std::optional<Exit> join(Recorder &r) {
  const std::optional<Scalar> token = uniformIn(r, r.op().a);
  if (!token)
    return r.interpretIt();
  if (*token != divergenceDepth(r))
    r.guard({r.equals(*token, divergenceDepth(r))}, r.interpretIt());
  const bool staysOn = r.observedBase(r.op().a, kUniform) == r.warp.depth;
  return staysOn ? std::nullopt : std::optional(afterIt(r));
}

std::optional<Exit> keepLanes(Recorder &r) {
  const Op &op = r.op();
  const bool isNegated = op.operation.action == Action::PredN;
  if (const std::optional<Scalar> condition = uniformIn(r, op.a)) {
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
  if (r.op().a != 0)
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
