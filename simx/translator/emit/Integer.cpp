// Integer arithmetic, as its IntegerPlan says.
#include "simx/translator/emit/Emitter.h"

#include "isa/model/Semantics.h"

#include <stdexcept>

namespace vx::simx::jit {
namespace {

using llvm::Instruction;
using llvm::Value;

Value *fromTruth(Builder &builder, Value *truth, const Value *model) {
  return builder.CreateZExt(truth, model->getType());
}

/// Conditions stay truths for as long as they can, since those are cheap to combine and to test.
Value *bitwise(Builder &builder, Instruction::BinaryOps kind, Value *a, Value *b) {
  Value *left = truthBehind(a);
  Value *right = b == integerLike(b, 1)
                     ? llvm::ConstantInt::getTrue(typeLike(b, builder.getInt1Ty()))
                     : truthBehind(b);
  if (left == nullptr || right == nullptr)
    return builder.CreateBinOp(kind, a, b);
  return fromTruth(builder, builder.CreateBinOp(kind, left, right), a);
}

Value *isBelow(Builder &builder, Value *a, Value *b) {
  if (Value *truth = truthBehind(a); truth != nullptr && b == integerLike(b, 1))
    return builder.CreateNot(truth);
  return builder.CreateICmpULT(a, b);
}

/// The upper half of an unsigned product. Hosts multiply vectors only 32 bits by 32.
Value *highProduct(Builder &builder, Value *a, Value *b) {
  if (!a->getType()->isVectorTy()) {
    llvm::Type *twice = builder.getInt128Ty();
    Value *product = builder.CreateMul(builder.CreateZExt(a, twice), builder.CreateZExt(b, twice));
    return builder.CreateTrunc(builder.CreateLShr(product, 64), a->getType());
  }
  const auto low = [&](Value *x) { return builder.CreateAnd(x, UINT32_MAX); };
  const auto high = [&](Value *x) { return builder.CreateLShr(x, 32); };
  Value *lowest = high(builder.CreateMul(low(a), low(b)));
  Value *middle = builder.CreateAdd(lowest, builder.CreateMul(high(a), low(b)));
  Value *other = builder.CreateAdd(low(middle), builder.CreateMul(low(a), high(b)));
  Value *carries = builder.CreateAdd(high(middle), high(other));
  return builder.CreateAdd(carries, builder.CreateMul(high(a), high(b)));
}

Value *signedHighProduct(Builder &builder, Action action, Value *a, Value *b) {
  const auto ifNegative = [&](Value *x, Value *y) {
    return builder.CreateAnd(builder.CreateAShr(x, 63), y);
  };
  Value *result = builder.CreateSub(highProduct(builder, a, b), ifNegative(a, b));
  return action == Action::Mulh ? builder.CreateSub(result, ifNegative(b, a)) : result;
}

/// Hosts divide vectors of doubles but not of integers, and doubles are exact enough for words.
Value *quotient(Builder &builder, bool isSigned, Value *a, Value *b) {
  Value *isZero = builder.CreateIsNull(b);
  Value *negates = isSigned ? builder.CreateICmpEQ(b, integerLike(b, UINT64_MAX))
                            : llvm::Constant::getNullValue(isZero->getType());
  Value *divisor = builder.CreateSelect(builder.CreateOr(isZero, negates), integerLike(b, 1), b);
  Value *ratio = nullptr;
  if (!a->getType()->isVectorTy() || llvm::isa<llvm::Constant>(divisor)) {
    ratio = builder.CreateBinOp(isSigned ? Instruction::SDiv : Instruction::UDiv, a, divisor);
  } else {
    llvm::Type *real = typeLike(a, builder.getDoubleTy());
    const auto toReal = isSigned ? Instruction::SIToFP : Instruction::UIToFP;
    Value *exact = builder.CreateFDiv(builder.CreateCast(toReal, a, real),
                                      builder.CreateCast(toReal, divisor, real));
    ratio = builder.CreateCast(isSigned ? Instruction::FPToSI : Instruction::FPToUI, exact,
                               a->getType());
  }
  ratio = builder.CreateSelect(negates, builder.CreateNeg(a), ratio);
  return builder.CreateSelect(isZero, integerLike(a, UINT64_MAX), ratio);
}

/// On scalars or vectors of 32 or 64 bits.
Value *operate(Builder &builder, Action action, Value *a, Value *b) {
  const auto count = [&] { return builder.CreateAnd(b, b->getType()->getScalarSizeInBits() - 1); };
  const auto remainder = [&](bool isSigned) {
    return builder.CreateSub(a, builder.CreateMul(quotient(builder, isSigned, a, b), b));
  };
  Value *zero = integerLike(a, 0);
  // clang-format off
  switch (action) {
  case Action::Add:      return builder.CreateAdd(a, b);
  case Action::Sub:      return builder.CreateSub(a, b);
  case Action::Mul:      return builder.CreateMul(a, b);
  case Action::Sll:      return builder.CreateShl(a, count());
  case Action::Srl:      return builder.CreateLShr(a, count());
  case Action::Sra:      return builder.CreateAShr(a, count());
  case Action::Slt:      return fromTruth(builder, builder.CreateICmpSLT(a, b), a);
  case Action::Sltu:     return fromTruth(builder, isBelow(builder, a, b), a);
  case Action::Xor:      return bitwise(builder, Instruction::Xor, a, b);
  case Action::Or:       return bitwise(builder, Instruction::Or, a, b);
  case Action::And:      return bitwise(builder, Instruction::And, a, b);
  case Action::CzeroEqz: return builder.CreateSelect(builder.CreateIsNull(b), zero, a);
  case Action::CzeroNez: return builder.CreateSelect(builder.CreateIsNull(b), a, zero);
  case Action::Mulhu:    return highProduct(builder, a, b);
  case Action::Mulh:
  case Action::Mulhsu:   return signedHighProduct(builder, action, a, b);
  case Action::Div:      return quotient(builder, true, a, b);
  case Action::Divu:     return quotient(builder, false, a, b);
  case Action::Rem:      return remainder(true);
  case Action::Remu:     return remainder(false);
  default:               throw std::logic_error("an integer action has no translation");
  }
  // clang-format on
}

/// As the instruction does it on whole registers.
Value *operateOnScalars(Builder &builder, Operation operation, Value *a, Value *b) {
  llvm::Type *type = builder.getIntNTy(8 * bytesOf(operation.type));
  Value *result = operate(builder, operation.action, builder.CreateTrunc(a, type),
                          builder.CreateTrunc(b, type));
  return builder.CreateSExt(result, a->getType());
}

} // namespace

Datum Emitter::emitInteger(const Plan &plan) {
  if (plan.integer.method == IntegerPlan::Fixed)
    return fixed(plan.result);
  const Datum a = read(step->a);
  const Datum b =
      step->hasImmediate ? fixed(inference.secondOperand(place.state, *step)) : read(step->b);
  Datum result = computeInteger(plan, a, b);
  // A result that is cut to its low word may be zero where the whole one is not.
  const bool isWhole = !step->after.needsOnlyLowWord(step->d) ||
                       step->operation.isIn(Action::Slt, Action::Sltu) ||
                       (a.form.fitsWord() && b.form.fitsWord());
  if (isWhole && result.form.hasVector() && result.zeros == nullptr)
    result.zeros = conditions.zerosOfResult(step->operation.action, a, b);
  return result;
}

Datum Emitter::computeInteger(const Plan &outer, Datum a, Datum b) {
  const IntegerPlan &plan = outer.integer;
  if (plan.swaps)
    std::swap(a, b);
  if (outer.route == Plan::Routine)
    return computeByRoutine(outer, {a, b});
  if (plan.method == IntegerPlan::Copy)
    return a;
  if (plan.method == IntegerPlan::OnScalars)
    return emitOnScalars(plan, a, b);

  const Action action = plan.operation.action;
  Bundle lanes;
  if (plan.method == IntegerPlan::UpperWord) {
    lanes = streams.binary(Instruction::Shl, a.vector, a.form.shift - 32);
    lanes = streams.binary(action == Action::Sra ? Instruction::AShr : Instruction::LShr, lanes,
                           std::max<uint64_t>(b.form.constant % 64, 32) - 32);
    return {plan.result, builder.getInt64(0), builder.getInt64(0), lanes};
  }
  const auto spell = [&](const Datum &datum) {
    return plan.method == IntegerPlan::OnWords ? values.words(datum) : values.wide(datum);
  };
  const auto each = [action](Builder &at, Value *x, Value *y) { return operate(at, action, x, y); };
  if (plan.operation.isIn(Action::CzeroEqz, Action::CzeroNez)) {
    const Bundle value = spell(a);
    const Bundle zero{llvm::Constant::getNullValue(value.front()->getType()->getScalarType())};
    lanes = action == Action::CzeroEqz ? streams.select(values.isZero(b), zero, value)
                                       : streams.select(values.isZero(b), value, zero);
  } else {
    lanes = streams.map(each, spell(a), spell(b));
  }
  return values.make(plan.result, lanes, Type::I64);
}

Datum Emitter::emitOnScalars(const IntegerPlan &plan, const Datum &a, const Datum &b) {
  const Operation operation = plan.operation;
  const Form &form = plan.result;
  Datum result{form, nullptr, builder.getInt64(0), form.hasVector() ? a.vector : Bundle()};
  result.base = form.anchor == Anchor::Held ? operateOnScalars(builder, operation, a.base, b.base)
                                            : registers.fixedBase(form);
  if (form.steps != kNoPattern) {
    Value *step = builder.CreateAdd(a.step, builder.getInt64(plan.firstStep));
    if (operation.isIn(Action::Add, Action::Sub))
      step = operateOnScalars(builder, operation, step, b.step);
    else if (operation.isIn(Action::Srl, Action::Sra))
      step = operateOnScalars(builder, {Action::Sra, operation.type}, step, b.base);
    else if (!operation.isIn(Action::Or, Action::And) && operation.action != Action::Xor)
      step = operateOnScalars(builder, operation, step, b.base);
    const unsigned spare = 64 - plan.fieldBits;
    result.step = builder.CreateAShr(builder.CreateShl(step, spare), spare);
  }
  if (plan.bet == IntegerPlan::Disjoint)
    require(builder.CreateIsNull(builder.CreateAnd(result.base, plan.patternBits)));
  else if (plan.bet == IntegerPlan::NoWrap)
    requireNoWrap(plan, result);
  return result;
}

void Emitter::requireNoWrap(const IntegerPlan &plan, const Datum &result) {
  const auto [lowOffset, highOffset] =
      std::ranges::minmax(inference.forms.pattern(result.form.offsets));
  const auto [lowStep, highStep] = std::ranges::minmax(inference.forms.pattern(result.form.steps));
  const uint64_t lowest =
      (plan.isFieldSigned ? -(uint64_t{1} << (plan.fieldBits - 1)) : 0) - lowOffset;
  const uint64_t span = lowBits(plan.fieldBits) - (highOffset - lowOffset);
  Value *holds = builder.getTrue();
  for (const int64_t multiple : {lowStep, highStep}) {
    Value *row =
        builder.CreateAdd(result.base, builder.CreateMul(result.step, builder.getInt64(multiple)));
    holds = builder.CreateAnd(
        holds, builder.CreateICmpULE(builder.CreateSub(row, builder.getInt64(lowest)),
                                     builder.getInt64(span)));
    if (lowStep == highStep)
      break;
  }
  require(holds);
}

} // namespace vx::simx::jit
