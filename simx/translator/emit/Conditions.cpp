#include "simx/translator/emit/Conditions.h"

namespace vx::simx::jit {
namespace {

using llvm::Value;

/// Of the offsets in a pattern, and so of the size of its tables.
constexpr uint64_t kMaxSpan = 1024;
/// The difference of two numbers of this size cannot overflow.
constexpr int64_t kModest = int64_t{1} << 62;

} // namespace

bool Conditions::isNarrowPattern(const Form &form) const {
  const auto [lowest, highest] = std::ranges::minmax(forms.pattern(form.offsets));
  return !form.hasVector() && form.steps == kNoPattern && form.offsets != kNoPattern &&
         uint64_t(highest) - lowest <= kMaxSpan;
}

/// The value of the lane with the lowest offset.
Value *Conditions::lowestOf(const Datum &pattern) {
  return builder.CreateAdd(pattern.base,
                           builder.getInt64(std::ranges::min(forms.pattern(pattern.form.offsets))));
}

/// The lanes that exceed the lowest by less than `distance`, or by just that.
Value *Conditions::lookUp(const Datum &pattern, Value *distance, bool wantsEqual) {
  const LanePattern &offsets = forms.pattern(pattern.form.offsets);
  const auto [lowest, highest] = std::ranges::minmax(offsets);
  std::vector<LaneMask> masks(highest - lowest + 2);
  for (const auto [index, mask] : llvm::enumerate(masks))
    for (unsigned lane = 0; lane < kLanes; ++lane)
      if (const uint64_t excess = offsets[lane] - lowest;
          wantsEqual ? excess == index : excess < index)
        mask |= 1U << lane;
  return streams.entryOf(llvm::ConstantDataArray::get(builder.getContext(), masks),
                         builder.CreateBinaryIntrinsic(llvm::Intrinsic::umin, distance,
                                                       builder.getInt64(masks.size() - 1)));
}

Value *Conditions::lanesEqualTo(const Datum &pattern, Value *value) {
  return lookUp(pattern, builder.CreateSub(value, lowestOf(pattern)), /*wantsEqual=*/true);
}

Value *Conditions::lanesBelow(const Datum &pattern, Value *bound, bool isSigned) {
  // The values below the bound are an arc of the circle of all numbers, seen from the lowest lane.
  Value *start = builder.CreateSub(builder.getInt64(isSigned ? INT64_MIN : 0), lowestOf(pattern));
  Value *end = builder.CreateSub(bound, lowestOf(pattern));
  Value *between = builder.CreateXor(lookUp(pattern, start, /*wantsEqual=*/false),
                                     lookUp(pattern, end, /*wantsEqual=*/false));
  return builder.CreateXor(between,
                           builder.CreateSExt(builder.CreateICmpULT(end, start), streams.i32));
}

Value *Conditions::lanesWithLess(const Datum &a, const Datum &b, bool isSigned) {
  const bool isPatternFirst = isNarrowPattern(a.form) && b.form.isUniform();
  if (!isPatternFirst && !(isNarrowPattern(b.form) && a.form.isUniform()))
    return nullptr;
  const int64_t lowest = isSigned ? -kModest / 2 : 0;
  if (a.form.liesIn(lowest, kModest / 2) && b.form.liesIn(lowest, kModest / 2)) {
    const Datum &pattern = isPatternFirst ? a : b;
    Value *bound = isPatternFirst ? b.base : builder.CreateAdd(a.base, builder.getInt64(1));
    Value *distance = builder.CreateBinaryIntrinsic(
        llvm::Intrinsic::smax, builder.CreateSub(bound, lowestOf(pattern)), builder.getInt64(0));
    Value *below = lookUp(pattern, distance, /*wantsEqual=*/false);
    return isPatternFirst ? below : builder.CreateNot(below);
  }
  if (isPatternFirst)
    return lanesBelow(a, b.base, isSigned);
  return builder.CreateNot(
      builder.CreateOr(lanesBelow(b, a.base, isSigned), lanesEqualTo(b, a.base)));
}

Value *Conditions::zerosOf(const Datum &datum) {
  if (datum.form.isUniform())
    return builder.CreateSExt(builder.CreateIsNull(datum.base), streams.i32);
  return isNarrowPattern(datum.form) ? lanesEqualTo(datum, builder.getInt64(0)) : datum.zeros;
}

Value *Conditions::zerosOfLogic(Action action, const Datum &a, const Datum &b) {
  if (action == Action::Xor && isNarrowPattern(a.form) && b.form.isUniform())
    return lanesEqualTo(a, b.base);
  if (action == Action::Xor && isNarrowPattern(b.form) && a.form.isUniform())
    return lanesEqualTo(b, a.base);
  if (action != Action::Or && !(a.form.liesIn(0, 1) && b.form.liesIn(0, 1)))
    return nullptr;
  Value *left = zerosOf(a);
  Value *right = zerosOf(b);
  if (left == nullptr || right == nullptr)
    return nullptr;
  if (action == Action::Xor)
    return builder.CreateNot(builder.CreateXor(left, right));
  return action == Action::Or ? builder.CreateAnd(left, right) : builder.CreateOr(left, right);
}

Value *Conditions::zerosOfResult(Action action, const Datum &a, const Datum &b) {
  if (action == Action::And || action == Action::Or || action == Action::Xor)
    return zerosOfLogic(action, a, b);
  if (action == Action::Sltu && a.form.isConstant(0))
    return zerosOf(b);
  Value *ones = nullptr;
  if (action == Action::Sltu && b.form.isConstant(1))
    ones = zerosOf(a);
  else if (action == Action::Slt || action == Action::Sltu)
    ones = lanesWithLess(a, b, action == Action::Slt);
  return ones != nullptr ? builder.CreateNot(ones) : nullptr;
}

Value *Conditions::oddLanes(const Datum &datum) {
  if (datum.zeros != nullptr && datum.form.liesIn(0, 1))
    return builder.CreateNot(datum.zeros);
  return streams.maskOf(values.isOdd(datum));
}

} // namespace vx::simx::jit
