// Each operation unpacks its operands, deals with zeros, infinities and NaNs, computes a 128-bit
// significand whose lowest bit stands for anything that was cut off, and rounds that once.
#include "isa/model/SoftFloat.h"

#include <algorithm>
#include <bit>
#include <initializer_list>
#include <utility>

namespace vx::model {
namespace {

using isa::RoundingMode;
using Significand = unsigned __int128;

/// Where `normalized` puts the leading bit, which leaves room for a carry.
constexpr int kLeadingBit = 125;

int bitWidth(Significand value) {
  const auto high = static_cast<uint64_t>(value >> 64);
  return high != 0 ? 64 + std::bit_width(high) : std::bit_width(static_cast<uint64_t>(value));
}

/// Shifts right, and sets the lowest bit if any set bit is lost.
Significand shiftRightSticky(Significand value, int count) {
  if (count >= 128)
    return value != 0 ? 1 : 0;
  const Significand kept = value >> count;
  return kept | ((kept << count) != value ? 1 : 0);
}

/// If finite, its magnitude is significand * 2^exponent.
struct Number {
  enum Kind : uint8_t { Finite, Infinite, QuietNan, SignalingNan };

  Kind kind = Finite;
  bool negative = false;
  int exponent = 0;
  Significand significand = 0;

  bool isNan() const { return kind >= QuietNan; }
  bool isInfinite() const { return kind == Infinite; }
  bool isZero() const { return kind == Finite && significand == 0; }

  Number normalized(int leadingBit = kLeadingBit) const {
    const int shift = leadingBit + 1 - bitWidth(significand);
    return {kind, negative, exponent - shift, significand << shift};
  }
};

/// What an invalid operation gives: packing it raises the flag and yields the canonical NaN.
constexpr Number kInvalidResult{Number::SignalingNan};

int lowestExponent(FloatFormat format) {
  return 1 - format.bias() - static_cast<int>(format.fractionBits);
}

Number unpack(FloatFormat format, uint64_t bits) {
  const bool negative = (bits & format.signBit()) != 0;
  const uint64_t magnitude = bits & (format.signBit() - 1);
  if (magnitude == format.infinity())
    return {Number::Infinite, negative};
  if (magnitude > format.infinity())
    return {(bits & format.quietBit()) != 0 ? Number::QuietNan : Number::SignalingNan, negative};

  // Subnormals share the exponent of the smallest normal numbers, and lack the hidden bit.
  const uint64_t steps = std::max<uint64_t>(magnitude >> format.fractionBits, 1) - 1;
  return {Number::Finite, negative, lowestExponent(format) + static_cast<int>(steps),
          magnitude - (steps << format.fractionBits)};
}

struct Rounded {
  Significand units;
  bool inexact;
};

/// Rounds the magnitude to a whole number of units of 2^exponent.
Rounded roundTo(const Number &number, int exponent, RoundingMode mode) {
  const int dropped = exponent - number.exponent;
  const Significand quarters = dropped >= 2 ? shiftRightSticky(number.significand, dropped - 2)
                                            : number.significand << (2 - dropped);
  const Significand units = quarters >> 2;
  const auto rest = static_cast<unsigned>(quarters & 3);

  bool away = false;
  if (mode == RoundingMode::NearestEven)
    away = rest > 2 || (rest == 2 && (units & 1) != 0);
  else if (mode == RoundingMode::NearestAway)
    away = rest >= 2;
  else if (mode == (number.negative ? RoundingMode::Down : RoundingMode::Up))
    away = rest != 0;
  return {units + (away ? 1 : 0), rest != 0};
}

uint64_t packMagnitude(SoftFloat &unit, const Number &number) {
  const FloatFormat format = unit.format;
  const int precision = static_cast<int>(format.fractionBits) + 1;
  const int lowest = lowestExponent(format);
  const int unbounded = number.exponent + bitWidth(number.significand) - precision;
  const int exponent = std::max(unbounded, lowest);

  const Rounded rounded = roundTo(number, exponent, unit.rounding);
  if (rounded.inexact) {
    const int carry = bitWidth(roundTo(number, unbounded, unit.rounding).units) - precision;
    unit.flags |= unbounded + carry < lowest ? kInexact | kUnderflow : kInexact;
  }

  // The hidden bit, and any carry from rounding, add themselves to the exponent field.
  const Significand magnitude =
      (static_cast<Significand>(exponent - lowest) << format.fractionBits) + rounded.units;
  if (magnitude < format.infinity())
    return static_cast<uint64_t>(magnitude);

  unit.flags |= kOverflow | kInexact;
  const bool towardZero =
      unit.rounding == RoundingMode::TowardZero ||
      unit.rounding == (number.negative ? RoundingMode::Up : RoundingMode::Down);
  return towardZero ? format.infinity() - 1 : format.infinity();
}

uint64_t pack(SoftFloat &unit, const Number &number) {
  if (number.isNan()) {
    unit.flags |= number.kind == Number::SignalingNan ? kInvalid : 0;
    return unit.format.canonicalNan();
  }
  const uint64_t sign = number.negative ? unit.format.signBit() : 0;
  if (number.isInfinite())
    return sign | unit.format.infinity();
  return number.isZero() ? sign : sign | packMagnitude(unit, number);
}

/// The result of an operation on a NaN: signaling if either operand is.
Number worseNan(const Number &a, const Number &b) { return {std::max(a.kind, b.kind)}; }

Number product(const Number &a, const Number &b) {
  if (a.isNan() || b.isNan())
    return worseNan(a, b);
  const bool negative = a.negative != b.negative;
  if (a.isInfinite() || b.isInfinite())
    return a.isZero() || b.isZero() ? kInvalidResult : Number{Number::Infinite, negative};
  return {Number::Finite, negative, a.exponent + b.exponent, a.significand * b.significand};
}

Number sum(Number a, Number b, RoundingMode mode) {
  const Number cancelled{Number::Finite, mode == RoundingMode::Down};
  if (a.isNan() || b.isNan())
    return worseNan(a, b);
  if (a.isInfinite())
    return b.isInfinite() && a.negative != b.negative ? kInvalidResult : a;
  if (a.isZero() && b.isZero())
    return a.negative == b.negative ? a : cancelled;
  if (b.isInfinite() || a.isZero())
    return b;
  if (b.isZero())
    return a;

  a = a.normalized();
  b = b.normalized();
  if (std::pair(a.exponent, a.significand) < std::pair(b.exponent, b.significand))
    std::swap(a, b);
  const Significand aligned = shiftRightSticky(b.significand, a.exponent - b.exponent);
  a.significand = a.negative == b.negative ? a.significand + aligned : a.significand - aligned;
  return a.isZero() ? cancelled : a;
}

Number quotient(SoftFloat &unit, Number a, Number b) {
  if (a.isNan() || b.isNan())
    return worseNan(a, b);
  if ((a.isInfinite() && b.isInfinite()) || (a.isZero() && b.isZero()))
    return kInvalidResult;
  const bool negative = a.negative != b.negative;
  if (a.isInfinite() || b.isZero()) {
    unit.flags |= a.isInfinite() ? 0 : kDivideByZero;
    return {Number::Infinite, negative};
  }
  if (a.isZero() || b.isInfinite())
    return {Number::Finite, negative};

  a = a.normalized();
  b = b.normalized(63);
  const Significand whole = a.significand / b.significand;
  const bool inexact = whole * b.significand != a.significand;
  return {Number::Finite, negative, a.exponent - b.exponent, whole | (inexact ? 1 : 0)};
}

Number root(Number a) {
  if (a.isNan() || a.isZero())
    return a;
  if (a.negative)
    return kInvalidResult;
  if (a.isInfinite())
    return a;

  a = a.normalized();
  if (a.exponent % 2 != 0)
    a = {Number::Finite, false, a.exponent - 1, a.significand << 1};
  uint64_t whole = 0;
  for (uint64_t bit = uint64_t{1} << 63; bit != 0; bit >>= 1)
    if (static_cast<Significand>(whole | bit) * (whole | bit) <= a.significand)
      whole |= bit;
  const bool inexact = static_cast<Significand>(whole) * whole != a.significand;
  return {Number::Finite, false, a.exponent / 2, whole | (inexact ? 1 : 0)};
}

/// Maps numbers to integers of the same order, with both zeros at 0.
int64_t rank(FloatFormat format, uint64_t bits) {
  const auto magnitude = static_cast<int64_t>(bits & (format.signBit() - 1));
  return (bits & format.signBit()) != 0 ? -magnitude : magnitude;
}

/// Whether neither is a NaN. A NaN at least as bad as `invalidFrom` raises the flag.
bool areOrdered(SoftFloat &unit, uint64_t a, uint64_t b, Number::Kind invalidFrom) {
  const Number worst = worseNan(unpack(unit.format, a), unpack(unit.format, b));
  unit.flags |= worst.kind >= invalidFrom ? kInvalid : 0;
  return !worst.isNan();
}

uint64_t eitherNumber(FloatFormat format, uint64_t a, uint64_t b) {
  for (const uint64_t candidate : {a, b})
    if (!unpack(format, candidate).isNan())
      return candidate;
  return format.canonicalNan();
}

} // namespace

uint64_t SoftFloat::add(uint64_t a, uint64_t b) {
  return pack(*this, sum(unpack(format, a), unpack(format, b), rounding));
}

uint64_t SoftFloat::multiply(uint64_t a, uint64_t b) {
  return pack(*this, product(unpack(format, a), unpack(format, b)));
}

uint64_t SoftFloat::multiplyAdd(uint64_t a, uint64_t b, uint64_t c) {
  const Number exact = product(unpack(format, a), unpack(format, b));
  return pack(*this, sum(exact, unpack(format, c), rounding));
}

uint64_t SoftFloat::divide(uint64_t a, uint64_t b) {
  return pack(*this, quotient(*this, unpack(format, a), unpack(format, b)));
}

uint64_t SoftFloat::squareRoot(uint64_t a) { return pack(*this, root(unpack(format, a))); }

uint64_t SoftFloat::minimum(uint64_t a, uint64_t b) {
  if (!areOrdered(*this, a, b, Number::SignalingNan))
    return eitherNumber(format, a, b);
  if (rank(format, a) == rank(format, b))
    return a | b; // -0 is below +0.
  return rank(format, a) < rank(format, b) ? a : b;
}

uint64_t SoftFloat::maximum(uint64_t a, uint64_t b) {
  if (!areOrdered(*this, a, b, Number::SignalingNan))
    return eitherNumber(format, a, b);
  if (rank(format, a) == rank(format, b))
    return a & b;
  return rank(format, a) > rank(format, b) ? a : b;
}

bool SoftFloat::equal(uint64_t a, uint64_t b) {
  return areOrdered(*this, a, b, Number::SignalingNan) && rank(format, a) == rank(format, b);
}

bool SoftFloat::less(uint64_t a, uint64_t b) {
  return areOrdered(*this, a, b, Number::QuietNan) && rank(format, a) < rank(format, b);
}

bool SoftFloat::lessOrEqual(uint64_t a, uint64_t b) {
  return areOrdered(*this, a, b, Number::QuietNan) && rank(format, a) <= rank(format, b);
}

uint64_t SoftFloat::classify(uint64_t a) const {
  const Number number = unpack(format, a);
  if (number.isNan())
    return number.kind == Number::SignalingNan ? 1U << 8 : 1U << 9;

  // Zero, subnormal, normal and infinite lie outwards from the middle of the low eight bits.
  unsigned size = 2;
  if (number.isInfinite())
    size = 3;
  else if (number.significand >> format.fractionBits == 0)
    size = number.isZero() ? 0 : 1;
  return number.negative ? 8U >> size : 16U << size;
}

uint64_t SoftFloat::fromFloat(FloatFormat source, uint64_t a) {
  return pack(*this, unpack(source, a));
}

uint64_t SoftFloat::fromInteger(__int128 value) {
  const auto magnitude = static_cast<Significand>(value < 0 ? -value : value);
  return pack(*this, {Number::Finite, value < 0, 0, magnitude});
}

__int128 SoftFloat::toInteger(uint64_t a, __int128 lowest, __int128 highest) {
  const Number number = unpack(format, a);
  if (number.kind == Number::Finite && number.exponent <= 64) {
    const Rounded rounded = roundTo(number, 0, rounding);
    const auto value = static_cast<__int128>(number.negative ? -rounded.units : rounded.units);
    if (lowest <= value && value <= highest) {
      flags |= rounded.inexact ? kInexact : 0;
      return value;
    }
  }
  flags |= kInvalid;
  return number.negative && !number.isNan() ? lowest : highest;
}

} // namespace vx::model
