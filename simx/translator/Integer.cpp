// Translates integer arithmetic: on the bases alone where the result has a pattern, on mask
// registers where it is a truth, and otherwise on lanes of 32 or 64 bits.
#include "simx/model/Semantics.h"
#include "simx/translator/Recorder.h"

namespace vx::simx {
namespace {

using x86::VPCmpImm;

constexpr ByWidth kMultiply{Inst::kIdVpmulld, Inst::kIdVpmullq};

struct LaneWise {
  Action action;
  ByWidth inst;
  ByWidth byConstant{}; ///< For shifts.
  InstId onTruths = Inst::kIdNone;
};

constexpr LaneWise kLaneWise[] = {
    {Action::Add, kAdd},
    {Action::Sub, kSubtract},
    {Action::Mul, kMultiply},
    {Action::And, kAnd, {}, Inst::kIdKandd},
    {Action::Or, kOr, {}, Inst::kIdKord},
    {Action::Xor, kXor, {}, Inst::kIdKxord},
    {Action::Sll, {Inst::kIdVpsllvd, Inst::kIdVpsllvq}, kShiftLeft},
    {Action::Srl, {Inst::kIdVpsrlvd, Inst::kIdVpsrlvq}, kShiftRight},
    {Action::Sra, {Inst::kIdVpsravd, Inst::kIdVpsravq}, kShiftRightSigned},
};

struct Comparison {
  Action branch;
  ByWidth inst;
  VPCmpImm predicate;
};

constexpr Comparison kComparisons[] = {{Action::Beq, kCompare, VPCmpImm::kEQ},
                                       {Action::Bne, kCompare, VPCmpImm::kNE},
                                       {Action::Blt, kCompare, VPCmpImm::kLT},
                                       {Action::Bge, kCompare, VPCmpImm::kGE},
                                       {Action::Bltu, kCompareUnsigned, VPCmpImm::kLT},
                                       {Action::Bgeu, kCompareUnsigned, VPCmpImm::kGE}};

std::optional<uint64_t> constantIn(const Value &value) {
  const std::optional<Scalar> uniform = uniformIn(value);
  return uniform && uniform->isConstant() ? std::optional(uniform->offset) : std::nullopt;
}

/// Looks at the vectors first, so as to add no guard in vain.
bool bothFitNarrow(Recorder &r) {
  const Op &op = r.op();
  return !isWideVector(r.read(op.a)) && !isWideVector(r.read(op.b)) && r.fitsNarrow(op.a) &&
         r.fitsNarrow(op.b);
}

std::optional<PatternValue> computeOnBases(Recorder &r, PatternValue a, PatternValue b) {
  const Op &op = r.op();
  const Scalar base = r.scalars.compute(op.operation, a.base, b.base);
  const bool isSum = op.operation.action == Action::Add && op.operation.type == Type::I64;
  if (isSum ? a.form == kUniform || b.form == kUniform : (a.form | b.form) == kUniform)
    return PatternValue{static_cast<Form>(a.form | b.form), base};
  if (!r.maySpeculate())
    return std::nullopt;

  const std::optional<Derivation> derivation =
      derive(r.warp.context->patterns, op.operation, {a.form, r.observedBase(op.a, a.form)},
             {b.form, r.observedBase(op.b, b.form)});
  if (!derivation)
    return std::nullopt;

  const Scalar subjects[] = {a.base, b.base, r.scalars.compute({Action::Sub}, a.base, b.base),
                             base};
  std::vector<Node> tests;
  for (const Condition &condition : derivation->conditions) {
    Scalar subject = subjects[condition.subject] + -condition.low;
    if (subject.isConstant() || condition.span >= condition.mask)
      continue;
    if (~condition.mask != 0)
      subject = r.scalars.compute({Action::And}, subject, Scalar::constant(condition.mask));
    const Operand span =
        fitsInt32(condition.span) ? imm(condition.span) : r.lir.constant(condition.span);
    tests.push_back(Lir::test(Inst::kIdCmp, r.scalars.reg(subject), span, x86::CondCode::kBE));
  }
  r.guard(tests, r.translateAgain());
  return PatternValue{derivation->result, base};
}

/// Where one operand is a truth and the other a constant, a result of 0 or 1 is a truth too.
template <class Function> std::optional<Truth> mapTruth(Recorder &r, Function function) {
  const Value a = r.read(r.op().a);
  const Value b = r.read(r.op().b);
  const bool truthIsFirst = std::holds_alternative<Truth>(a);
  const auto *truth = std::get_if<Truth>(truthIsFirst ? &a : &b);
  const std::optional<uint64_t> other = constantIn(truthIsFirst ? b : a);
  if (truth == nullptr || !other)
    return std::nullopt;
  const auto resultFor = [&](uint64_t bit) -> uint64_t {
    return truthIsFirst ? function(bit, *other) : function(*other, bit);
  };
  if ((resultFor(0) | resultFor(1)) != 1 || resultFor(0) == resultFor(1))
    return std::nullopt;
  return resultFor(1) == 1 ? *truth : r.vectors.negate(*truth);
}

Vec multiplyHigh(Vectors &v, Action action, const Vec &a, const Vec &b) {
  constexpr ByWidth kMultiplyWords{Inst::kIdNone, Inst::kIdVpmuludq};
  const auto high = [&](const Vec &x) { return v.map(kShiftRight, x, imm(32)); };
  const auto times = [&](const Vec &x, const Vec &y) { return v.map(kMultiplyWords, x, y); };
  const Vec middle = v.map(kAdd, times(high(a), b), high(times(a, b)));
  const Vec carried =
      v.map(kAdd, times(a, high(b)), v.map(kAnd, middle, v.splat(true, UINT32_MAX)));
  Vec result = v.map(kAdd, v.map(kAdd, times(high(a), high(b)), high(middle)), high(carried));

  // Taken as unsigned, a negative factor is 2^64 too large.
  const auto correctFor = [&](const Vec &factor, const Vec &other) {
    result =
        v.map(kSubtract, result, v.map(kAnd, v.map(kShiftRightSigned, factor, imm(63)), other));
  };
  if (action != Action::Mulhu)
    correctFor(a, b);
  if (action == Action::Mulh)
    correctFor(b, a);
  return result;
}

/// In doubles. The host's answer to overflow and to unsigned division by zero is RISC-V's.
Vec divideWords(Vectors &v, Action action, const Vec &a, const Vec &b) {
  const bool isSigned = action == Action::Div || action == Action::Rem;
  const InstId toDouble = isSigned ? Inst::kIdVcvtdq2pd : Inst::kIdVcvtudq2pd;
  const Vec ratio = v.map({Inst::kIdNone, Inst::kIdVdivpd}, v.convert(toDouble, a, true),
                          v.convert(toDouble, b, true));
  const Vec quotient =
      v.convert(isSigned ? Inst::kIdVcvttpd2dq : Inst::kIdVcvttpd2udq, ratio, false);
  if (action == Action::Rem || action == Action::Remu)
    return v.map(kSubtract, a, v.map(kMultiply, quotient, b));
  return isSigned ? v.select(v.compare(kTestNone, b, b), v.splat(false, UINT32_MAX), quotient)
                  : quotient;
}

Vec zeroIf(Recorder &r, bool zeroesWhenZero) {
  const Op &op = r.op();
  const Value condition = r.read(op.b);
  Truth keeps;
  if (const auto *truth = std::get_if<Truth>(&condition)) {
    keeps = zeroesWhenZero ? *truth : r.vectors.negate(*truth);
  } else {
    const Vec lanes = r.bits(op.b, !r.fitsNarrow(op.b));
    keeps = r.vectors.compare(zeroesWhenZero ? kTestAny : kTestNone, lanes, lanes);
  }
  return r.vectors.zeroUnless(keeps, r.bits(op.a, !r.fitsNarrow(op.a)));
}

Value computeLaneWise(Recorder &r, const LaneWise &row) {
  const Op &op = r.op();
  Vectors &v = r.vectors;
  const Value left = r.read(op.a);
  const Value right = r.read(op.b);
  if (row.onTruths != Inst::kIdNone && std::holds_alternative<Truth>(left) &&
      std::holds_alternative<Truth>(right))
    return v.combine(row.onTruths, std::get<Truth>(left), std::get<Truth>(right));

  const std::optional<uint64_t> constant = constantIn(right);
  if (constant == 0 && row.action == Action::Add && op.operation.type == Type::I64)
    return left;
  if (constant == 1 && row.action == Action::And)
    return conditionOf(r, op.a);

  const bool masksToWord = row.action == Action::And && constant && *constant <= INT32_MAX;
  const bool isWide = op.operation.type == Type::I64 && !masksToWord &&
                      !(keepsSignExtension(row.action) && bothFitNarrow(r));
  const Vec a = r.bits(op.a, isWide);
  if (row.byConstant.narrow == Inst::kIdNone)
    return v.map(row.inst, a, r.bits(op.b, isWide));

  const unsigned width = 8 * a.laneBytes();
  if (!constant)
    return v.map(row.inst, a, v.map(kAnd, r.bits(op.b, isWide), v.splat(isWide, width - 1)));
  const unsigned count = *constant % width;
  const Vec shifted = v.map(row.byConstant, a, imm(count));
  const bool leavesWord =
      row.action != Action::Sll && count >= (row.action == Action::Sra ? 32 : 33);
  return leavesWord ? v.lowWords(shifted) : shifted;
}

std::optional<Value> computeOnLanes(Recorder &r) {
  const Op &op = r.op();
  const Operation operation = op.operation;
  const Action action = operation.action;
  if (const auto truth =
          mapTruth(r, [&](auto a, auto b) { return integerResult(operation, a, b); }))
    return *truth;
  if (const auto *row = std::ranges::find(kLaneWise, action, &LaneWise::action);
      row != std::end(kLaneWise))
    return computeLaneWise(r, *row);
  if (action == Action::Slt || action == Action::Sltu)
    return compareOperands(r, action == Action::Slt ? Action::Blt : Action::Bltu);
  if (action == Action::CzeroEqz || action == Action::CzeroNez)
    return zeroIf(r, action == Action::CzeroEqz);
  if (operation.isIn(Action::Mulh, Action::Mulhu))
    return multiplyHigh(r.vectors, action, r.bits(op.a, true), r.bits(op.b, true));
  if (operation.type == Type::I32)
    return divideWords(r.vectors, action, r.bits(op.a, false), r.bits(op.b, false));
  return std::nullopt;
}

} // namespace

Truth conditionOf(Recorder &r, Reg reg) {
  const Value value = r.read(reg);
  if (const auto *truth = std::get_if<Truth>(&value))
    return *truth;
  const bool isWide = isWideVector(value);
  return r.vectors.compare(kTestAny, r.bits(reg, isWide), r.vectors.splat(isWide, 1));
}

Truth compareOperands(Recorder &r, Action branch) {
  if (const auto truth = mapTruth(r, [&](auto a, auto b) { return isBranchTaken(branch, a, b); }))
    return *truth;
  const Comparison &row = *std::ranges::find(kComparisons, branch, &Comparison::branch);
  const bool isWide = !bothFitNarrow(r);
  return r.vectors.compare(row.inst, r.bits(r.op().a, isWide), r.bits(r.op().b, isWide),
                           predicate(row.predicate));
}

bool translateInteger(Recorder &r) {
  const Op &op = r.op();
  const Value a = r.read(op.a);
  const Value b = r.read(op.b);
  std::optional<Value> result;
  if (std::holds_alternative<PatternValue>(a) && std::holds_alternative<PatternValue>(b))
    result = computeOnBases(r, std::get<PatternValue>(a), std::get<PatternValue>(b));
  if (!result)
    result = computeOnLanes(r);
  if (result)
    r.write(op.d, *result);
  return result.has_value();
}

} // namespace vx::simx
