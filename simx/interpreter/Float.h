// Floating point. The host's own arithmetic gives RISC-V's results when it rounds to nearest even,
// once its NaNs are made canonical. Other rounding modes, and code that reads the flags, go lane by
// lane through SoftFloat.
#pragma once

#include "simx/interpreter/Operands.h"

#include <cmath>

namespace vx::simx::VX_HOST {

/// The lanes that hold a type, and the host's type for it.
template <Type kType> using Bits = std::conditional_t<bytesOf(kType) == 8, uint64_t, uint32_t>;
template <Type kType>
using HostNumber = std::conditional_t<
    isFloat(kType), std::conditional_t<kType == Type::F64, double, float>,
    std::conditional_t<isUnsigned(kType), Bits<kType>, std::make_signed_t<Bits<kType>>>>;

/// A half becomes the float of the same value.
template <Type kType> VX_ALWAYS_INLINE HostNumber<kType> numberFrom(Bits<kType> bits) {
  if constexpr (kType == Type::F16) {
    const auto half = static_cast<uint16_t>(bits >> 16 == 0xFFFF ? bits : kHalf.canonicalNan());
    return std::bit_cast<_Float16>(half);
  } else {
    return std::bit_cast<HostNumber<kType>>(bits);
  }
}

template <Type kType> VX_ALWAYS_INLINE Bits<kType> bitsFrom(HostNumber<kType> number) {
  constexpr auto kNan = static_cast<Bits<kType>>(extend(kType, formatOf(kType).canonicalNan()));
  if constexpr (kType == Type::F16) {
    const auto half = std::bit_cast<uint16_t>(static_cast<_Float16>(number));
    return std::isnan(number) ? kNan : 0xFFFF0000 | half;
  } else {
    return std::isnan(number) ? kNan : std::bit_cast<Bits<kType>>(number);
  }
}

/// `whole` has been rounded already.
template <class Integer, class Real> VX_ALWAYS_INLINE Integer saturate(Real whole) {
  using Limits = std::numeric_limits<Integer>;
  constexpr Real kLowest = Limits::min();
  constexpr Real kPastHighest = Real{2} * static_cast<Real>((Limits::max() >> 1) + 1);
  const bool fitsBelow = whole < kPastHighest;
  const auto converted = static_cast<Integer>(fitsBelow && whole > kLowest ? whole : kLowest);
  return fitsBelow ? converted : Limits::max();
}

template <Operation kOperation, class T = Bits<kOperation.source>>
VX_ALWAYS_INLINE Bits<kOperation.type> hostResult(T bitsA, T bitsB, T bitsC) {
  constexpr Action kAction = kOperation.action;
  constexpr T kSign = T{1} << (8 * sizeof(T) - 1);
  constexpr auto kBitsFrom = bitsFrom<kOperation.type>;
  const auto a = numberFrom<kOperation.source>(bitsA);
  const auto b = numberFrom<kOperation.source>(bitsB);
  const auto c = numberFrom<kOperation.source>(bitsC);

  // clang-format off
  if constexpr (kAction == Action::Fadd)         return kBitsFrom(a + b);
  else if constexpr (kAction == Action::Fsub)    return kBitsFrom(a - b);
  else if constexpr (kAction == Action::Fmul)    return kBitsFrom(a * b);
  else if constexpr (kAction == Action::Fdiv)    return kBitsFrom(a / b);
  else if constexpr (kAction == Action::Fsqrt)   return kBitsFrom(std::sqrt(a));
  else if constexpr (kAction == Action::Fmadd)   return kBitsFrom(std::fma(a, b, c));
  else if constexpr (kAction == Action::Fmsub)   return kBitsFrom(std::fma(a, b, -c));
  else if constexpr (kAction == Action::Fnmsub)  return kBitsFrom(std::fma(-a, b, c));
  else if constexpr (kAction == Action::Fnmadd)  return kBitsFrom(std::fma(-a, b, -c));
  else if constexpr (kAction == Action::Convert) return kBitsFrom(a);
  else if constexpr (kAction == Action::Fsgnj)   return (bitsA & ~kSign) | (bitsB & kSign);
  else if constexpr (kAction == Action::Fsgnjn)  return (bitsA & ~kSign) | (~bitsB & kSign);
  else if constexpr (kAction == Action::Fsgnjx)  return bitsA ^ (bitsB & kSign);
  else if constexpr (kAction == Action::Feq)     return a == b;
  else if constexpr (kAction == Action::Flt)     return a < b;
  else if constexpr (kAction == Action::Fle)     return a <= b;
  else if constexpr (kAction == Action::Fmin)
    return a == b ? bitsA | bitsB : kBitsFrom(a < b || std::isnan(b) ? a : b);
  else if constexpr (kAction == Action::Fmax)
    return a == b ? bitsA & bitsB : kBitsFrom(a > b || std::isnan(b) ? a : b);
  // clang-format on
}

/// As `read`, but a single that is not boxed is the canonical NaN.
template <Type kType> VX_ALWAYS_INLINE const Lanes<Bits<kType>> &readNumbers(Warp &warp, Reg reg) {
  if constexpr (kType == Type::F32 || kType == Type::F16) {
    Registers &regs = warp.regs;
    if (regs.form[reg] == kUniform)
      regs.narrow[reg].fill(unbox(Type::F32, regs.base[reg]));
    else if (regs.form[reg] == kWide) [[unlikely]]
      regs.narrow[reg] =
          mapLanes<uint32_t>([&](unsigned lane) { return unbox(Type::F32, regs.wide[reg][lane]); });
    return regs.narrow[reg];
  } else {
    return read<Bits<kType>>(warp, reg);
  }
}

inline Op *softFloatArithmetic(Warp &warp, Op &op) {
  const isa::RoundingMode rounding = warp.rounding(op.instruction.rounding);
  const Lanes<uint64_t> &a = read<uint64_t>(warp, op.a);
  const Lanes<uint64_t> &b = read<uint64_t>(warp, op.b);
  const Lanes<uint64_t> &c = read<uint64_t>(warp, op.c);
  Lanes<uint64_t> results{};
  for (const unsigned lane : SetBits(warp.mask))
    results[lane] = floatResult(op.operation, a[lane], b[lane], c[lane], rounding, warp.floatFlags);
  writeCompactly(warp, op.d, results, kUniform);
  return op.next;
}

/// Writes `function` of the operands, once if they are uniform.
template <Operation kOperation, class Function>
VX_ALWAYS_INLINE Op *mapNumbers(Warp &warp, Op &op, Function function) {
  constexpr Type kSource = kOperation.source;
  Registers &regs = warp.regs;
  if ((regs.form[op.a] | regs.form[op.b] | regs.form[op.c]) == kUniform) {
    const auto operand = [&](Reg reg) -> Bits<kSource> {
      const bool isBoxed = kSource == Type::F32 || kSource == Type::F16;
      return isBoxed ? unbox(Type::F32, regs.base[reg]) : regs.base[reg];
    };
    constexpr Type kHeldAs = kOperation.type == Type::U32 ? Type::I32 : kOperation.type;
    regs.setUniform(op.d, extend(kHeldAs, function(operand(op.a), operand(op.b), operand(op.c))));
    return op.next;
  }

  const auto &a = readNumbers<kSource>(warp, op.a);
  const auto &b = kOperation.isUnary() ? a : readNumbers<kSource>(warp, op.b);
  const auto &c = kOperation.isFusedMultiplyAdd() ? readNumbers<kSource>(warp, op.c) : a;
  write(warp, op.d, mapLanes<Bits<kOperation.type>>([&](unsigned lane) {
          [[clang::always_inline]] return function(a[lane], b[lane], c[lane]);
        }));
  return op.next;
}

template <Operation kOperation> Op *floatArithmetic(Warp &warp, Op &op) {
  const bool roundsAsHost =
      op.instruction.rounding == isa::RoundingMode::NearestEven ||
      (op.instruction.rounding == isa::RoundingMode::Dynamic && warp.dynamicRounding == 0);
  if (warp.commons->tracksFloatFlags || !roundsAsHost) [[unlikely]]
    return softFloatArithmetic(warp, op);
  return mapNumbers<kOperation>(
      warp, op, [](auto a, auto b, auto c) { return hostResult<kOperation>(a, b, c); });
}

template <Operation kOperation> Op *floatToInteger(Warp &warp, Op &op) {
  if (warp.commons->tracksFloatFlags) [[unlikely]]
    return softFloatArithmetic(warp, op);
  const auto convertWith = [&](auto round) {
    return mapNumbers<kOperation>(warp, op, [round](auto bits, auto, auto) {
      return saturate<HostNumber<kOperation.type>>(round(numberFrom<kOperation.source>(bits)));
    });
  };
  switch (warp.rounding(op.instruction.rounding)) {
  case isa::RoundingMode::TowardZero:
    return convertWith([](auto x) { return std::trunc(x); });
  case isa::RoundingMode::Down:
    return convertWith([](auto x) { return std::floor(x); });
  case isa::RoundingMode::Up:
    return convertWith([](auto x) { return std::ceil(x); });
  case isa::RoundingMode::NearestAway:
    return convertWith([](auto x) { return std::round(x); });
  default:
    return convertWith([](auto x) { return std::rint(x); });
  }
}

template <Type kType> Op *classify(Warp &warp, Op &op) {
  using T = Bits<kType>;
  static constexpr FloatFormat kFormat = formatOf(kType);
  return mapNumbers<Operation{Action::Fclass, Type::I32, kType}>(warp, op, [](T bits, T, T) {
    const T magnitude = bits & (kFormat.signBit() - 1);
    const unsigned size = (magnitude != 0 ? 1 : 0) + (magnitude >= 2 * kFormat.quietBit() ? 1 : 0) +
                          (magnitude == kFormat.infinity() ? 1 : 0);
    const uint32_t ofNumber = magnitude != bits ? 8U >> size : 16U << size;
    const uint32_t ofNan = magnitude >= kFormat.canonicalNan() ? 1U << 9 : 1U << 8;
    return magnitude > kFormat.infinity() ? ofNan : ofNumber;
  });
}

/// Between the register files.
template <Type kType> Op *moveBits(Warp &warp, Op &op) {
  if (warp.regs.form[op.a] == kUniform) {
    warp.regs.setUniform(op.d, extend(kType, warp.regs.base[op.a]));
    return op.next;
  }
  const auto &values = read<Bits<kType>>(warp, op.a);
  write(warp, op.d,
        mapLanes<Bits<kType>>([&](unsigned lane) { return extend(kType, values[lane]); }));
  return op.next;
}

template <Operation kOperation> constexpr Handler floatHandler() {
#ifdef __F16C__
  // Going from a double to a half by way of a float would round twice.
  constexpr bool kHostCan = kOperation.type != Type::F16 || kOperation.source != Type::F64;
#else
  constexpr bool kHostCan = kOperation.type != Type::F16 && kOperation.source != Type::F16;
#endif
  if constexpr (kOperation.action == Action::Move)
    return moveBits<kOperation.type>;
  else if constexpr (kOperation.action == Action::Fclass)
    return classify<kOperation.source>;
  else if constexpr (kOperation.action == Action::Convert && !isFloat(kOperation.type))
    return floatToInteger<kOperation>;
  else if constexpr (kHostCan)
    return floatArithmetic<kOperation>;
  else
    return softFloatArithmetic;
}

} // namespace vx::simx::VX_HOST
