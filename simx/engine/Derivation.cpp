#include "simx/engine/Derivation.h"

#include "isa/model/Semantics.h"

#include <utility>

namespace vx::simx {
namespace {

using Conditions = std::optional<std::array<Condition, 3>>;
using enum Condition::Subject;

constexpr uint64_t kAllBits = ~uint64_t{0};
/// A pattern that depends on more of a base's low bits than this would seldom be seen again.
constexpr unsigned kMaxFixedBits = 12;
/// Products that spread wider than these are hashes rather than indices.
constexpr uint64_t kMaxWordSpan = uint64_t{1} << 28;
constexpr uint64_t kMaxProductSpan = uint64_t{1} << 44;
/// Sums and differences of a few numbers below this cannot overflow.
constexpr uint64_t kSafeMagnitude = uint64_t{1} << 60;

struct Operand {
  Condition::Subject subject;
  uint64_t base;
  const Pattern *pattern;

  bool isUniform() const { return pattern->bits == 0; }
  bool satisfies(const Condition &condition) const { return condition.holdsFor(base); }

  /// These bits of the base stay as they are now.
  Condition keeps(uint64_t mask) const { return {subject, base & mask, mask, 0}; }

  /// No lane carries out of the low bits in `mask`, once `bias` is added.
  std::optional<Condition> staysWithin(uint64_t mask, uint64_t bias = 0) const {
    const Condition condition{subject, -(pattern->min + bias), mask, mask - pattern->span()};
    if (pattern->span() > mask || !satisfies(condition))
      return std::nullopt;
    return condition;
  }

  /// The number of low bits in which the lanes now differ.
  unsigned varyingBits() const {
    uint64_t differences = 0;
    for (const uint64_t offset : pattern->offsets)
      differences |= (base + offset) ^ base;
    return std::bit_width(differences);
  }
};

Conditions forShiftRight(Operation operation, const Operand &a, const Operand &b) {
  const unsigned width = 8 * bytesOf(operation.type);
  const unsigned count = b.base % width;
  const Condition sameCount = b.keeps(width - 1);
  if (const auto noCarry = a.staysWithin(lowBits(count)))
    return {{sameCount, *noCarry}};

  const uint64_t bias = operation.action == Action::Sra ? uint64_t{1} << (width - 1) : 0;
  const auto noWrap = a.staysWithin(lowBits(width), bias);
  if (!noWrap || count == 0)
    return std::nullopt;
  if ((a.pattern->bits & lowBits(count)) == 0)
    return {{sameCount, *noWrap}};
  if (count <= kMaxFixedBits && a.varyingBits() <= kMaxFixedBits)
    return {{sameCount, *noWrap, a.keeps(lowBits(count))}};
  return std::nullopt;
}

Conditions forBitwise(Action action, Operand a, Operand b) {
  if (a.isUniform())
    std::swap(a, b);
  if (b.isUniform()) {
    // A constant that is all zeros or all ones wherever the lanes differ treats them alike.
    const uint64_t sharedBits = lowBits(std::countr_zero(a.pattern->bits));
    if (b.base <= sharedBits || ~b.base <= sharedBits)
      return {{b.keeps(~sharedBits)}};

    const unsigned maskBits = std::bit_width(b.base);
    if (action == Action::And && b.base == lowBits(maskBits))
      if (const auto noCarry = a.staysWithin(b.base))
        return {{b.keeps(kAllBits), *noCarry}};
    if (action == Action::And && maskBits <= kMaxFixedBits && maskBits <= a.varyingBits())
      return {{b.keeps(kAllBits), a.keeps(lowBits(maskBits))}};
  }
  const unsigned bits = std::max(a.varyingBits(), b.varyingBits());
  if (bits > kMaxFixedBits)
    return std::nullopt;
  return {{a.keeps(lowBits(bits)), b.keeps(lowBits(bits))}};
}

/// Only where the ranges of the two sides do not overlap, so that all lanes agree.
Conditions forComparison(Action action, const Operand &a, const Operand &b) {
  if (a.pattern->span() > kSafeMagnitude || b.pattern->span() > kSafeMagnitude)
    return std::nullopt;
  const auto isModest = [action](const Operand &operand) {
    const uint64_t lowest = action == Action::Slt ? -kSafeMagnitude : 0;
    return Condition{operand.subject, lowest - operand.pattern->min, kAllBits, 2 * kSafeMagnitude};
  };
  const uint64_t span = 4 * kSafeMagnitude;
  const uint64_t lastBelow = b.pattern->min - a.pattern->max - 1;
  const uint64_t firstNotBelow = b.pattern->max - a.pattern->min;
  const Condition allBelow{OnDifference, lastBelow - span, kAllBits, span};
  const Condition noneBelow{OnDifference, firstNotBelow, kAllBits, span};
  return {{isModest(a), isModest(b), allBelow.holdsFor(a.base - b.base) ? allBelow : noneBelow}};
}

/// For the pattern modulo the operation's width. The conditions need not hold.
Conditions conditionsFor(Operation operation, const Operand &a, const Operand &b) {
  const unsigned width = 8 * bytesOf(operation.type);
  switch (operation.action) {
  case Action::Add:
  case Action::Sub:
    return Conditions(std::in_place);
  case Action::Mul:
    if (!a.isUniform() && !b.isUniform())
      return std::nullopt;
    return {{(a.isUniform() ? a : b).keeps(lowBits(width))}};
  case Action::Sll:
    return b.isUniform() ? Conditions{{b.keeps(width - 1)}} : std::nullopt;
  case Action::Srl:
  case Action::Sra:
    return b.isUniform() ? forShiftRight(operation, a, b) : std::nullopt;
  case Action::And:
  case Action::Or:
  case Action::Xor:
    return forBitwise(operation.action, a, b);
  case Action::Slt:
  case Action::Sltu:
    return forComparison(operation.action, a, b);
  case Action::CzeroEqz:
  case Action::CzeroNez:
    if (!b.isUniform())
      return std::nullopt;
    return {{b.base == 0 ? b.keeps(kAllBits) : Condition{OnB, 1, kAllBits, kAllBits - 1}}};
  default:
    return std::nullopt;
  }
}

} // namespace

std::optional<Derivation> derive(PatternTable &patterns, Operation operation, Patterned a,
                                 Patterned b) {
  const Pattern &left = patterns[a.form];
  const Pattern &right = patterns[b.form];
  const Conditions conditions =
      conditionsFor(operation, {OnA, a.base, &left}, {OnB, b.base, &right});
  if (!conditions)
    return std::nullopt;
  Derivation derivation{a.form, b.form, kUniform, *conditions};
  if (!derivation.appliesTo(a, b, 0))
    return std::nullopt;

  Lanes<uint64_t> values;
  for (unsigned lane = 0; lane < kLanes; ++lane)
    values[lane] =
        integerResult(operation, a.base + left.offsets[lane], b.base + right.offsets[lane]);
  const auto [lowest, highest] = std::ranges::minmax(values, std::less<int64_t>());
  const bool isWord = operation.type == Type::I32;
  if ((isWord && highest - lowest > kMaxWordSpan) ||
      (operation.action == Action::Mul && highest - lowest > kMaxProductSpan))
    return std::nullopt;

  const std::optional<Patterned> result = patterns.intern(values);
  if (!result)
    return std::nullopt;
  derivation.result = result->form;

  // A word is its base plus its offset only while that sum needs no sign extension of its own. A
  // right shift has made sure of it, and the other operations leave a condition to spare.
  const bool shiftsRight = operation.action == Action::Srl || operation.action == Action::Sra;
  if (isWord && !shiftsRight && result->form != kUniform) {
    const Pattern &pattern = patterns[result->form];
    derivation.conditions.back() = {OnResult, static_cast<uint64_t>(INT32_MIN - pattern.min),
                                    kAllBits, UINT32_MAX - pattern.span()};
  }
  return derivation;
}

} // namespace vx::simx
