#include "simx/translator/emit/Values.h"

#include "isa/model/Semantics.h"

#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/PatternMatch.h"

#include <utility>

namespace vx::simx::jit {

using llvm::Instruction;
using llvm::Value;

Value *truthBehind(Value *value) {
  using namespace llvm::PatternMatch;
  Value *source = nullptr;
  const bool isExtended = match(value, m_ZExt(m_Value(source)));
  return isExtended && source->getType()->isIntOrIntVectorTy(1) ? source : nullptr;
}

llvm::Type *Values::typeOf(Type type) const {
  Builder &builder = streams.scalar;
  if (!isFloat(type))
    return builder.getIntNTy(8 * bytesOf(type));
  if (type == Type::F16)
    return builder.getHalfTy();
  return type == Type::F32 ? builder.getFloatTy() : builder.getDoubleTy();
}

Bundle Values::withCanonicalNans(const Bundle &numbers) {
  return streams.map(
      [](Builder &builder, Value *number) {
        // Unfrozen, a value that is mended where it lies would get a masked store, which is slow.
        return builder.CreateSelect(builder.CreateFCmpUNO(number, number),
                                    llvm::ConstantFP::getQNaN(number->getType()),
                                    builder.CreateFreeze(number));
      },
      numbers);
}

Datum Values::canonical(Datum datum) {
  if (!std::exchange(datum.form.hasRawNans, false))
    return datum;
  const bool isWide = datum.form.vector == VectorKind::Wide;
  const Bundle numbers =
      streams.cast(Instruction::BitCast, datum.vector, typeOf(isWide ? Type::F64 : Type::F32));
  datum.vector = streams.cast(Instruction::BitCast, withCanonicalNans(numbers),
                              isWide ? streams.i64 : streams.i32);
  return datum;
}

Bundle Values::resize(const Datum &datum, unsigned bits) {
  const VectorKind kind = datum.form.vector;
  if (bits == 32)
    return streams.cast(Instruction::Trunc, datum.vector, streams.i32);
  const Bundle wide = streams.cast(
      kind == VectorKind::Words ? Instruction::SExt : Instruction::ZExt, datum.vector, streams.i64);
  return kind == VectorKind::Singles ? streams.binary(Instruction::Or, wide, extend(Type::F32, 0))
                                     : wide;
}

Bundle Values::spell(const Datum &datum, unsigned bits) {
  const Form &form = datum.form;
  llvm::Type *type = streams.scalar.getIntNTy(bits);
  Bundle sum{streams.scalar.CreateTrunc(datum.base, type)};
  if (form.offsets != kNoPattern)
    sum =
        streams.binary(Instruction::Add, sum, streams.constant(forms.pattern(form.offsets), bits));
  if (form.steps != kNoPattern) {
    const Bundle step{streams.scalar.CreateTrunc(datum.step, type)};
    const Bundle multiples = streams.constant(forms.pattern(form.steps), bits);
    sum = streams.binary(Instruction::Add, sum, streams.binary(Instruction::Mul, step, multiples));
  }
  if (form.hasVector() && form.shift < bits)
    sum = streams.binary(Instruction::Add, sum,
                         streams.binary(Instruction::Shl, resize(datum, bits), form.shift));
  return sum;
}

Bundle Values::numbers(const Datum &datum, Type type) {
  const bool isSingles = datum.form.vector == VectorKind::Singles;
  if (type == Type::F64)
    return streams.cast(Instruction::BitCast, isSingles ? wide(datum) : spell(datum, 64),
                        typeOf(type));

  // What is not properly boxed reads as the canonical NaN.
  const auto unbox = [&](const Bundle &boxed, Type inner) {
    const unsigned bits = 8 * bytesOf(inner);
    return streams.map(
        [&](Builder &builder, Value *value) {
          Value *low = builder.CreateTrunc(value, typeLike(value, builder.getIntNTy(bits)));
          Value *high = builder.CreateTrunc(builder.CreateLShr(value, bits), low->getType());
          return builder.CreateSelect(builder.CreateICmpEQ(high, integerLike(high, UINT64_MAX)),
                                      low, integerLike(low, formatOf(inner).canonicalNan()));
        },
        boxed);
  };
  Bundle bits = !datum.form.isBoxed() ? unbox(wide(datum), Type::F32)
                                      : (type == Type::F16 ? words(datum) : spell(datum, 32));
  if (type == Type::F16)
    bits = unbox(bits, Type::F16);
  return streams.cast(Instruction::BitCast, bits, typeOf(type));
}

Bundle Values::isZero(const Datum &datum) {
  const bool isNarrow =
      !datum.form.isUniform() && (datum.form.fitsWord() || datum.form.fitsUnsignedWord());
  return streams.map(
      [](Builder &builder, Value *value) {
        Value *truth = truthBehind(value);
        return truth != nullptr ? builder.CreateNot(truth) : builder.CreateIsNull(value);
      },
      isNarrow ? words(datum) : wide(datum));
}

Bundle Values::isOdd(const Datum &datum) {
  return streams.map(
      [](Builder &builder, Value *value) {
        Value *truth = truthBehind(value);
        return truth != nullptr ? truth : builder.CreateIsNeg(builder.CreateShl(value, 31));
      },
      words(datum));
}

Value *Values::ofHighestLane(const Datum &datum, Value *mask) {
  const Bundle lanes = wide(datum);
  if (isScalar(lanes))
    return lanes.front();
  streams.sync();
  Builder &builder = streams.scalar;
  return builder.CreateExtractElement(llvm::concatenateVectors(builder, lanes),
                                      streams.highestBit(mask));
}

Datum Values::make(const Form &form, const Bundle &values, Type type) {
  Builder &builder = streams.scalar;
  const unsigned width = values.front()->getType()->getScalarSizeInBits();
  Bundle bits = streams.cast(Instruction::BitCast, values, builder.getIntNTy(width));

  const unsigned wanted = form.isUniform() || form.vector == VectorKind::Wide ? 64 : 32;
  const auto widening = isFloat(type) || isUnsigned(type) ? Instruction::ZExt : Instruction::SExt;
  bits =
      streams.cast(width < wanted ? widening : Instruction::Trunc, bits, builder.getIntNTy(wanted));
  if (isFloat(type) && width < wanted)
    bits = streams.binary(Instruction::Or, bits, extend(type, 0));

  Value *zero = builder.getInt64(0);
  if (form.isUniform())
    return {form, bits.front(), zero};
  return {form, zero, zero, streams.spread(bits)};
}

Datum Values::convert(const Datum &datum, const Form &form) {
  Builder &builder = streams.scalar;
  const unsigned bits = form.vector == VectorKind::Wide ? 64 : 32;
  if (form.isBareVector() && form.shift == 0) {
    const Bundle lanes = spell(form.hasRawNans ? datum : canonical(datum), bits);
    return {form, builder.getInt64(0), builder.getInt64(0), streams.spread(lanes)};
  }
  Datum result = datum;
  result.form = form;
  const auto excess = forms.ratio(forms.difference(datum.form.offsets, form.offsets), form.steps);
  result.step = builder.CreateAdd(datum.step, builder.getInt64(excess.value_or(0)));
  if (form.hasVector() && !datum.form.hasVector())
    result.vector = streams.spread({builder.getIntN(bits, 0)});
  return result;
}

} // namespace vx::simx::jit
