// The floating-point operations, for one lane.
#include "isa/model/Semantics.h"

namespace vx::model {
namespace {

uint64_t convert(SoftFloat &unit, Type to, Type from, uint64_t a) {
  if (!isFloat(from)) {
    const uint64_t value = extend(from, a);
    return unit.fromInteger(isUnsigned(from) ? __int128{value} : static_cast<int64_t>(value));
  }
  if (isFloat(to))
    return unit.fromFloat(formatOf(from), a);

  const __int128 count = __int128{1} << (8 * bytesOf(to));
  const __int128 lowest = isUnsigned(to) ? 0 : -count / 2;
  return unit.toInteger(a, lowest, lowest + count - 1);
}

uint64_t unboxedResult(SoftFloat &unit, Operation operation, uint64_t a, uint64_t b, uint64_t c) {
  const uint64_t sign = unit.format.signBit();
  // clang-format off
  switch (operation.action) {
  case Action::Fadd:    return unit.add(a, b);
  case Action::Fsub:    return unit.add(a, b ^ sign);
  case Action::Fmul:    return unit.multiply(a, b);
  case Action::Fdiv:    return unit.divide(a, b);
  case Action::Fsqrt:   return unit.squareRoot(a);
  case Action::Fmadd:   return unit.multiplyAdd(a, b, c);
  case Action::Fmsub:   return unit.multiplyAdd(a, b, c ^ sign);
  case Action::Fnmsub:  return unit.multiplyAdd(a ^ sign, b, c);
  case Action::Fnmadd:  return unit.multiplyAdd(a ^ sign, b, c ^ sign);
  case Action::Fsgnj:   return (a & ~sign) | (b & sign);
  case Action::Fsgnjn:  return (a & ~sign) | (~b & sign);
  case Action::Fsgnjx:  return a ^ (b & sign);
  case Action::Fmin:    return unit.minimum(a, b);
  case Action::Fmax:    return unit.maximum(a, b);
  case Action::Feq:     return unit.equal(a, b);
  case Action::Flt:     return unit.less(a, b);
  case Action::Fle:     return unit.lessOrEqual(a, b);
  case Action::Fclass:  return unit.classify(a);
  case Action::Convert: return convert(unit, operation.type, operation.source, a);
  default:              __builtin_unreachable();
  }
  // clang-format on
}

} // namespace

uint64_t floatResult(Operation operation, uint64_t a, uint64_t b, uint64_t c,
                     isa::RoundingMode rounding, uint8_t &flags) {
  if (operation.action == Action::Move)
    return extend(operation.type, a);

  const auto operand = [&](uint64_t value) {
    return isFloat(operation.source) ? unbox(operation.source, value) : value;
  };
  SoftFloat unit{formatOf(isFloat(operation.type) ? operation.type : operation.source), rounding};
  const uint64_t result = unboxedResult(unit, operation, operand(a), operand(b), operand(c));
  flags |= unit.flags;
  // Even an unsigned word is held sign-extended.
  return extend(operation.type == Type::U32 ? Type::I32 : operation.type, result);
}

} // namespace vx::model
