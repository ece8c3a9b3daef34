#include "simx/translator/analysis/Ranges.h"

#include "isa/model/Semantics.h"
#include "simx/translator/analysis/Forms.h"

#include "llvm/IR/ConstantRange.h"
#include "llvm/Support/KnownBits.h"

namespace vx::simx::jit {
namespace {

using llvm::APInt;
using llvm::ConstantRange;
using llvm::KnownBits;

ConstantRange rangeOf(const Form &form, unsigned width) {
  const APInt highest(64, form.highest, /*isSigned=*/true);
  const auto range =
      ConstantRange::getNonEmpty(APInt(64, form.lowest, /*isSigned=*/true), highest + 1);
  return width < 64 ? range.truncate(width) : range;
}

ConstantRange compare(llvm::CmpInst::Predicate predicate, const ConstantRange &a,
                      const ConstantRange &b) {
  const bool mayHold = !a.icmp(llvm::CmpInst::getInversePredicate(predicate), b);
  return {APInt(64, a.icmp(predicate, b) ? 1 : 0), APInt(64, mayHold ? 2 : 1)};
}

ConstantRange highProduct(const ConstantRange &a, const ConstantRange &b) {
  return a.zeroExtend(128).multiply(b.zeroExtend(128)).lshr(APInt(128, 64)).truncate(64);
}

ConstantRange operate(Action action, const ConstantRange &a, const ConstantRange &b) {
  const unsigned width = a.getBitWidth();
  const ConstantRange zero(APInt(width, 0));
  ConstantRange any = ConstantRange::getFull(width);
  const ConstantRange count = b.binaryAnd(APInt(width, width - 1));
  const bool isPositive = b.getSignedMin().isStrictlyPositive();
  // clang-format off
  switch (action) {
  case Action::Add:      return a.add(b);
  case Action::Sub:      return a.sub(b);
  case Action::Mul:      return a.multiply(b);
  case Action::And:      return a.binaryAnd(b);
  case Action::Or:       return a.binaryOr(b);
  case Action::Xor:      return a.binaryXor(b);
  case Action::Sll:      return a.multiply(ConstantRange(APInt(width, 1)).shl(count));
  case Action::Srl:      return a.lshr(count);
  case Action::Sra:      return a.ashr(count);
  case Action::Slt:      return compare(llvm::CmpInst::ICMP_SLT, a, b);
  case Action::Sltu:     return compare(llvm::CmpInst::ICMP_ULT, a, b);
  case Action::CzeroEqz:
  case Action::CzeroNez: return a.unionWith(zero, ConstantRange::Signed);
  case Action::Mulhu:    return highProduct(a, b);
  case Action::Div:      return isPositive ? a.sdiv(b) : any;
  case Action::Divu:     return isPositive ? a.udiv(b) : any;
  case Action::Rem:      return isPositive ? a.srem(b) : any;
  case Action::Remu:     return isPositive ? a.urem(b) : any;
  default:               return any;
  }
  // clang-format on
}

KnownBits bitsOf(const Form &form, unsigned width) {
  KnownBits bits(64);
  const uint64_t known = lowBits(knownBitsOf(form));
  bits.One = form.constant & known;
  bits.Zero = ~form.constant & known;
  return bits.zextOrTrunc(width);
}

KnownBits operate(Action action, const KnownBits &a, const KnownBits &b) {
  const unsigned width = a.getBitWidth();
  const KnownBits count = b & KnownBits::makeConstant(APInt(width, width - 1));
  // clang-format off
  switch (action) {
  case Action::Add:      return KnownBits::add(a, b);
  case Action::Sub:      return KnownBits::sub(a, b);
  case Action::Mul:      return KnownBits::mul(a, b);
  case Action::And:      return a & b;
  case Action::Or:       return a | b;
  case Action::Xor:      return a ^ b;
  case Action::Sll:      return KnownBits::shl(a, count);
  case Action::Srl:      return KnownBits::lshr(a, count);
  case Action::Sra:      return KnownBits::ashr(a, count);
  case Action::CzeroEqz:
  case Action::CzeroNez: return a.intersectWith(KnownBits::makeConstant(APInt(width, 0)));
  default:               return {width};
  }
  // clang-format on
}

/// Sums and multiples of the bases that are not held, which stay so.
std::optional<Form> anchoredResult(Operation operation, const Form &a, const Form &b) {
  const auto isNumber = [](const Form &form) { return form.anchor <= Anchor::Zero; };
  Form result{.constant = integerResult(operation, a.constant, b.constant)};
  if (isNumber(a) && isNumber(b))
    return result;
  if (operation.type != Type::I64 || !(isNumber(a) || isNumber(b)))
    return std::nullopt;

  const Action action = operation.action;
  result.anchor = isNumber(a) ? b.anchor : a.anchor;
  if (result.anchor == Anchor::Code &&
      (action == Action::Add || (action == Action::Sub && isNumber(b))))
    return result;
  if (result.anchor != Anchor::Hart)
    return std::nullopt;
  if (action == Action::Add || action == Action::Sub)
    result.perHart = integerResult(operation, a.perHart, b.perHart);
  else if (action == Action::Sll && isNumber(b))
    result.perHart = integerResult(operation, a.perHart, b.constant);
  else
    return std::nullopt;
  return result;
}

} // namespace

Form resultRange(Operation operation, const Form &a, const Form &b) {
  const unsigned width = 8 * bytesOf(operation.type);
  ConstantRange range = operate(operation.action, rangeOf(a, width), rangeOf(b, width));
  if (width < 64)
    range = range.signExtend(64);
  Form result{.lowest = range.getSignedMin().getSExtValue(),
              .highest = range.getSignedMax().getSExtValue()};
  if (keepsSignExtension(operation.action) && a.fitsWord() && b.fitsWord()) {
    result.lowest = std::max<int64_t>(result.lowest, INT32_MIN);
    result.highest = std::min<int64_t>(result.highest, INT32_MAX);
  }
  return result;
}

Form resultBase(Operation operation, const Form &a, const Form &b) {
  if (const std::optional<Form> anchored = anchoredResult(operation, a, b))
    return *anchored;
  const unsigned width = 8 * bytesOf(operation.type);
  const KnownBits bits =
      operate(operation.action, bitsOf(a, width), bitsOf(b, width)).sextOrTrunc(64);
  const auto count = static_cast<uint8_t>((bits.Zero | bits.One).countr_one());
  const uint64_t constant = bits.One.getZExtValue() & lowBits(count);
  if (count == 64)
    return {.constant = constant};
  return {.constant = constant, .anchor = Anchor::Held, .knownBits = count};
}

bool cannotOverflowWord(Action action, const Form &a, const Form &b) {
  const bool isCountSmall = b.liesIn(0, 31);
  const bool isSame = action == Action::Add || action == Action::Sub || action == Action::Mul ||
                      ((action == Action::Sll || action == Action::Sra) && isCountSmall) ||
                      (action == Action::Srl && isCountSmall && a.lowest >= 0);
  return isSame && a.fitsWord() && b.fitsWord() && resultRange({action}, a, b).fitsWord();
}

} // namespace vx::simx::jit
