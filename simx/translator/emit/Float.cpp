// Floating point. The host's own arithmetic gives RISC-V's results, apart from the bits of a NaN.
// Those are put right only where something can see them, which arithmetic cannot.
#include "simx/translator/emit/Emitter.h"

#include "isa/model/Semantics.h"

#include "llvm/IR/PatternMatch.h"

#include <cmath>

namespace vx::simx::jit {
namespace {

using llvm::Instruction;
using llvm::Value;
namespace Intrinsic = llvm::Intrinsic;

Value *asBits(Builder &builder, Value *number) {
  return builder.CreateBitCast(
      number, typeLike(number, builder.getIntNTy(number->getType()->getScalarSizeInBits())));
}

/// What Values::withCanonicalNans was given, if it has made this.
Value *beforeCanonical(Value *number) {
  using namespace llvm::PatternMatch;
  Value *raw = nullptr;
  const auto isNan = m_SpecificFCmp(llvm::CmpInst::FCMP_UNO, m_Value(raw), m_Deferred(raw));
  return match(number, m_Select(isNan, m_NaN(), m_Deferred(raw))) ? raw : number;
}

/// The same singles but for the bits of NaNs, without the steps that made those canonical.
Value *withRawNans(Builder &builder, Value *bits) {
  using namespace llvm::PatternMatch;
  Value *truth = nullptr;
  Value *a = nullptr;
  Value *b = nullptr;
  if (match(bits, m_BitCast(m_Value(a))))
    return builder.CreateBitCast(beforeCanonical(a), bits->getType());
  Instruction *first = nullptr;
  Instruction *second = nullptr;
  if (match(bits, m_c_Or(m_Select(m_Instruction(first), m_Value(a), m_Zero()),
                         m_Select(m_Instruction(second), m_Zero(), m_Value(b)))))
    truth = first->isIdenticalTo(second) ? first : nullptr;
  else
    std::ignore = match(bits, m_Select(m_Value(truth), m_Value(a), m_Value(b)));
  if (truth == nullptr)
    return bits;
  a = withRawNans(builder, a);
  return builder.CreateSelect(truth, a, withRawNans(builder, b));
}

/// A NaN loses to a number, and -0 is below +0.
Value *extreme(Builder &builder, bool isMinimum, Value *a, Value *b) {
  using namespace llvm::PatternMatch;
  if (llvm::isa<llvm::Constant>(a))
    std::swap(a, b);
  if (const llvm::APFloat *bound = nullptr; match(b, m_APFloat(bound)) && !bound->isNaN() &&
                                            !bound->isNegZero() && !(isMinimum && bound->isZero()))
    return builder.CreateSelect(
        isMinimum ? builder.CreateFCmpOLT(a, b) : builder.CreateFCmpOGT(a, b), a, b);
  Value *wins =
      builder.CreateOr(isMinimum ? builder.CreateFCmpOLT(a, b) : builder.CreateFCmpOGT(a, b),
                       builder.CreateFCmpUNO(b, b));
  Value *zero = builder.CreateBinOp(isMinimum ? Instruction::Or : Instruction::And,
                                    asBits(builder, a), asBits(builder, b));
  return builder.CreateSelect(builder.CreateFCmpOEQ(a, b),
                              builder.CreateBitCast(zero, a->getType()),
                              builder.CreateSelect(wins, a, b));
}

Value *arithmetic(Builder &builder, Action action, Value *a, Value *b, Value *c) {
  const auto fused = [&](Value *x, Value *z) { return builder.CreateFMA(x, b, z); };
  const auto minus = [&](Value *x) { return builder.CreateFNeg(x); };
  // clang-format off
  switch (action) {
  case Action::Fadd:   return builder.CreateFAdd(a, b);
  case Action::Fsub:   return builder.CreateFSub(a, b);
  case Action::Fmul:   return builder.CreateFMul(a, b);
  case Action::Fdiv:   return builder.CreateFDiv(a, b);
  case Action::Fsqrt:  return builder.CreateUnaryIntrinsic(Intrinsic::sqrt, a);
  case Action::Fmadd:  return fused(a, c);
  case Action::Fmsub:  return fused(a, minus(c));
  case Action::Fnmsub: return fused(minus(a), c);
  case Action::Fnmadd: return fused(minus(a), minus(c));
  case Action::Fmin:   return extreme(builder, true, a, b);
  case Action::Fmax:   return extreme(builder, false, a, b);
  case Action::Feq:    return builder.CreateFCmpOEQ(a, b);
  case Action::Flt:    return builder.CreateFCmpOLT(a, b);
  default:             return builder.CreateFCmpOLE(a, b);
  }
  // clang-format on
}

Value *injectSign(Builder &builder, Action action, Value *a, Value *b) {
  const uint64_t sign = uint64_t{1} << (a->getType()->getScalarSizeInBits() - 1);
  if (action == Action::Fsgnjx)
    return builder.CreateXor(a, builder.CreateAnd(b, sign));
  Value *donor = action == Action::Fsgnjn ? builder.CreateNot(b) : b;
  return builder.CreateOr(builder.CreateAnd(a, sign - 1), builder.CreateAnd(donor, sign));
}

Value *classify(Builder &builder, FloatFormat format, Value *bits) {
  Value *magnitude = builder.CreateAnd(bits, format.signBit() - 1);
  const auto reaches = [&](uint64_t bound) {
    return builder.CreateICmpSGT(magnitude, integerLike(bits, bound - 1));
  };
  Value *size = integerLike(bits, 0);
  for (const uint64_t bound : {uint64_t{1}, 2 * format.quietBit(), format.infinity()})
    size = builder.CreateAdd(size, builder.CreateZExt(reaches(bound), bits->getType()));
  Value *ofNumber = builder.CreateSelect(builder.CreateIsNeg(bits),
                                         builder.CreateLShr(integerLike(bits, 8), size),
                                         builder.CreateShl(integerLike(bits, 16), size));
  Value *ofNan = builder.CreateSelect(reaches(format.canonicalNan()), integerLike(bits, 1 << 9),
                                      integerLike(bits, 1 << 8));
  return builder.CreateSelect(reaches(format.infinity() + 1), ofNan, ofNumber);
}

/// It saturates, and a NaN counts as too large.
Value *toInteger(Builder &builder, Type type, isa::RoundingMode mode, Value *number) {
  constexpr Intrinsic::ID kRoundings[] = {Intrinsic::roundeven, Intrinsic::trunc, Intrinsic::floor,
                                          Intrinsic::ceil, Intrinsic::round};
  const unsigned bits = 8 * bytesOf(type);
  const unsigned digits = isUnsigned(type) ? bits : bits - 1;
  Value *whole = builder.CreateUnaryIntrinsic(kRoundings[static_cast<size_t>(mode)], number);
  Value *lowest =
      llvm::ConstantFP::get(number->getType(), isUnsigned(type) ? 0.0 : -std::ldexp(1, digits));
  Value *fitsBelow =
      builder.CreateFCmpOLT(whole, llvm::ConstantFP::get(number->getType(), std::ldexp(1, digits)));
  Value *fits = builder.CreateAnd(fitsBelow, builder.CreateFCmpOGT(whole, lowest));
  Value *integer = builder.CreateCast(isUnsigned(type) ? Instruction::FPToUI : Instruction::FPToSI,
                                      builder.CreateSelect(fits, whole, lowest),
                                      typeLike(number, builder.getIntNTy(bits)));
  return builder.CreateSelect(fitsBelow, integer, integerLike(integer, lowBits(digits)));
}

} // namespace

Bundle Emitter::convertNumber(const Datum &datum) {
  const auto [action, type, source] = step->operation;
  if (!isFloat(source)) {
    // Hosts are best at signed words.
    const bool isWord =
        bytesOf(source) == 4 || datum.form.liesIn(isUnsigned(source) ? 0 : INT32_MIN, INT32_MAX);
    const bool isSigned = !isUnsigned(source) || datum.form.liesIn(0, INT32_MAX);
    return streams.cast(isSigned ? Instruction::SIToFP : Instruction::UIToFP,
                        isWord ? values.words(datum) : values.wide(datum), values.typeOf(type));
  }
  Bundle numbers = values.numbers(datum, source);
  if (!isFloat(type)) {
    const isa::RoundingMode mode = siteOf(Site::Routed).rounding;
    return streams.map(
        [&](Builder &at, Value *x) { return toInteger(at, step->operation.type, mode, x); },
        numbers);
  }
  if (type == Type::F16)
    return streams.cast(Instruction::FPTrunc, values.withCanonicalNans(numbers),
                        values.typeOf(type));
  if (source == Type::F16)
    numbers = streams.cast(Instruction::FPExt, numbers, builder.getFloatTy());
  return streams.cast(type == Type::F64 ? Instruction::FPExt : Instruction::FPTrunc, numbers,
                      values.typeOf(type));
}

Datum Emitter::emitFloat(const Plan &plan) {
  const Operation operation = step->operation;
  const Action action = operation.action;
  const Datum a = read(step->a);
  const Datum b = operation.isUnary() ? a : read(step->b);
  const Datum c = operation.isFusedMultiplyAdd() ? read(step->c) : a;
  if (plan.route == Plan::Routine)
    return computeByRoutine(plan, {a, b, c});

  const auto bitsOf = [&](const Datum &datum) {
    return streams.map(asBits, values.numbers(values.canonical(datum), operation.source));
  };
  const Type heldAs = operation.type == Type::U32 ? Type::I32 : operation.type;
  if (action == Action::Move) {
    Bundle bits = bytesOf(heldAs) == 8 ? values.wide(a) : values.words(a);
    if (plan.result.hasRawNans)
      bits = streams.map(withRawNans, bits);
    return values.make(
        plan.result, streams.cast(Instruction::Trunc, bits, builder.getIntNTy(8 * bytesOf(heldAs))),
        heldAs);
  }
  if (operation.isIn(Action::Fsgnj, Action::Fsgnjx))
    return values.make(
        plan.result,
        streams.map([&](Builder &at, Value *x, Value *y) { return injectSign(at, action, x, y); },
                    bitsOf(a), bitsOf(b)),
        heldAs);
  if (action == Action::Fclass)
    return values.make(
        plan.result,
        streams.map(
            [&](Builder &at, Value *x) { return classify(at, formatOf(operation.source), x); },
            bitsOf(a)),
        heldAs);

  Bundle result;
  if (action == Action::Convert) {
    result = convertNumber(a);
  } else {
    const auto numbersOf = [&](const Datum &datum) {
      return streams.map([](Builder &, Value *x) { return beforeCanonical(x); },
                         values.numbers(datum, operation.source));
    };
    const Bundle x = numbersOf(a);
    const Bundle y = operation.isUnary() ? x : numbersOf(b);
    const Bundle z = operation.isFusedMultiplyAdd() ? numbersOf(c) : x;
    result = streams.map(
        [&](Builder &at, auto... numbers) { return arithmetic(at, action, numbers...); }, x, y, z);
  }
  if (operation.isIn(Action::Feq, Action::Fle))
    return values.make(plan.result, result, Type::U8);
  if (isFloat(heldAs) && heldAs != Type::F16 && isFloat(operation.source) &&
      !plan.result.hasRawNans)
    result = values.withCanonicalNans(result);
  return values.make(plan.result, result, heldAs);
}

} // namespace vx::simx::jit
