// Lane 0's offset is zero, so wherever a result keeps a pattern its base is just the operation on
// the two bases. What is left to find is the pattern, and whether some lane could wrap round or
// carry where lane 0 does not. Ranges and known low bits often show that none can. If they do not,
// the plan bets on it; a bet that is often lost is not made again.
#include "simx/translator/analysis/IntegerPlan.h"

#include "isa/model/Semantics.h"
#include "simx/translator/analysis/Liveness.h"
#include "simx/translator/analysis/Ranges.h"

#include <numeric>

namespace vx::simx::jit {
namespace {

/// Sums of a few numbers of this size cannot overflow.
constexpr int64_t kModest = int64_t{1} << 44;
/// A narrower field wraps too often to bet on.
constexpr unsigned kFewestBitsToBetOn = 16;
/// A step is cut to the bits of its field. With more, its multiples could overflow in the check.
constexpr unsigned kMostBitsOfSteps = 40;

bool isCommutative(Action action) {
  return action == Action::Add || action == Action::Mul || action == Action::And ||
         action == Action::Or || action == Action::Xor;
}

bool isShiftRight(Action action) { return action == Action::Srl || action == Action::Sra; }

bool isBitwise(Action action) {
  return action == Action::And || action == Action::Or || action == Action::Xor;
}

/// Of two operands that may change places, the one with more to it goes first.
int weightOf(const Form &form) {
  return (form.hasVector() ? 4 : 0) + (form.hasPattern() ? 2 : 0) + (form.isConstant() ? 0 : 1);
}

uint64_t bitsIn(const LanePattern &pattern) {
  return std::accumulate(pattern.begin(), pattern.end(), uint64_t{0}, std::bit_or<uint64_t>());
}

class Planner {
public:
  Planner(Forms &forms, Operation operation, const Form &first, const Form &second,
          IntegerOptions options)
      : forms(forms), options(options),
        swaps(isCommutative(operation.action) && weightOf(second) > weightOf(first)),
        a(swaps ? second : first), b(swaps ? first : second), action(operation.action),
        isWord(operation.type == Type::I32) {}

  IntegerPlan run() {
    chooseWidth();
    range = resultRange(operation(), a, b);
    IntegerPlan plan = choose();
    plan.swaps = swaps;
    if (action == Action::Add || action == Action::Or)
      plan.result.provenance = std::max(a.provenance, b.provenance);
    else if (operation().isIn(Action::CzeroEqz, Action::CzeroNez) ||
             (action == Action::Sub && b.provenance == Provenance::Unknown))
      plan.result.provenance = a.provenance;
    return plan;
  }

private:
  Operation operation() const { return {action, isWord ? Type::I32 : Type::I64}; }
  unsigned width() const { return isWord ? 32 : 64; }
  bool hasVector() const { return a.hasVector() || b.hasVector(); }
  const LanePattern &offsetsOf(const Form &form) const { return forms.pattern(form.offsets); }

  /// Patterns are simplest in 64 bits, where they cannot wrap, and vectors are quickest in 32.
  void chooseWidth() {
    const bool isSameInLowWord =
        keepsToLowWords(action) && (action != Action::Sll || b.liesIn(0, 31));
    if (hasVector())
      isWord = isWord || (options.onlyLowWord && isSameInLowWord && !isBitwise(action));
    else if (isWord && (a.hasPattern() || b.hasPattern()))
      isWord = !(options.onlyLowWord && isSameInLowWord) && !cannotOverflowWord(action, a, b);
  }

  IntegerPlan choose() {
    if (range.lowest == range.highest)
      return {constantForm(range.lowest), IntegerPlan::Fixed, operation()};
    if (isIdentity())
      return {a, IntegerPlan::Copy, operation()};
    std::optional<IntegerPlan> plan;
    if (!hasVector())
      plan = onPatterns();
    else if (!isWord && !options.onlyLowWord)
      plan = aroundVector();
    if (!plan && hasVector())
      plan = onUpperWord();
    return plan ? *plan : onLanes();
  }

  bool isIdentity() const {
    const bool ignoresZero = action == Action::Add || action == Action::Sub ||
                             action == Action::Or || action == Action::Xor ||
                             action == Action::Sll || action == Action::Sra;
    const bool passes = (action == Action::CzeroEqz && (b.lowest > 0 || b.highest < 0)) ||
                        (action == Action::CzeroNez && b.isConstant(0)) ||
                        (action == Action::And && b.isConstant(1) && a.liesIn(0, 1));
    return (passes || (ignoresZero && b.isConstant(0))) && (!isWord || a.fitsWord());
  }

  /// With the first operand's patterns and no vector.
  IntegerPlan onBases() const {
    Form result = resultBase(operation(), a, b);
    result.lowest = range.lowest;
    result.highest = range.highest;
    result.offsets = a.offsets;
    result.steps = a.steps;
    result.stepZeros = a.stepZeros;
    return {result, IntegerPlan::OnScalars, operation()};
  }

  template <class Function> void setOffsets(IntegerPlan &plan, Function function) {
    plan.result.offsets = forms.intern(patternOf(function));
  }

  std::optional<IntegerPlan> onPatterns() {
    std::optional<IntegerPlan> plan;
    if (a.isUniform() && b.isUniform())
      plan = onBases();
    else if (action == Action::Add || action == Action::Sub)
      plan = confineWord(sum());
    else if (action == Action::Mul || action == Action::Sll ||
             operation().isIn(Action::CzeroEqz, Action::CzeroNez))
      plan = confineWord(product());
    else if (isShiftRight(action))
      plan = shiftRight();
    else if (isBitwise(action))
      plan = bitwise();
    if (plan && plan->result.isConstant())
      plan->result = constantForm(plan->result.constant);
    return plan;
  }

  std::optional<IntegerPlan> sum() {
    if (a.steps != kNoPattern && b.steps != kNoPattern && a.steps != b.steps)
      return std::nullopt;
    IntegerPlan plan = onBases();
    setOffsets(plan, [&](unsigned lane) {
      return integerResult<uint64_t>(action, offsetsOf(a)[lane], offsetsOf(b)[lane]);
    });
    if (b.steps != kNoPattern) {
      plan.result.steps = b.steps;
      plan.result.stepZeros =
          a.steps != kNoPattern ? std::min(a.stepZeros, b.stepZeros) : b.stepZeros;
    }
    return plan;
  }

  /// Of the first operand and a factor that the second one gives.
  std::optional<IntegerPlan> product() {
    if (!b.isUniform())
      return std::nullopt;
    IntegerPlan plan = onBases();
    unsigned zeros = 0;
    if (action == Action::Mul)
      zeros = std::min<unsigned>(std::countr_zero(b.constant), knownBitsOf(b));
    else if (action == Action::Sll && b.isConstant())
      zeros = b.constant % width();

    if (b.isConstant()) {
      setOffsets(plan, [&](unsigned lane) {
        return integerResult(operation(), offsetsOf(a)[lane], b.constant);
      });
    } else if (a.offsets != kNoPattern) {
      plan.result.offsets = kNoPattern;
      if (a.steps == kNoPattern)
        plan.result.steps = forms.stepsFor(offsetsOf(a)).value_or(kNoPattern);
      const std::optional<int64_t> step = forms.ratio(offsetsOf(a), plan.result.steps);
      if (!step)
        return std::nullopt;
      plan.firstStep = *step;
      plan.result.stepZeros = std::min<unsigned>(std::countr_zero(uint64_t(*step)),
                                                 a.steps != kNoPattern ? a.stepZeros : 64);
    }
    if (plan.result.steps != kNoPattern)
      plan.result.stepZeros = std::min(plan.result.stepZeros + zeros, 64U);
    return plan;
  }

  std::optional<IntegerPlan> shiftRight() {
    if (!b.isConstant())
      return std::nullopt;
    const unsigned count = b.constant % width();
    const uint64_t lost = lowBits(count);
    if ((knownBitsOf(a) < count && (bitsIn(offsetsOf(a)) & lost) != 0) ||
        (a.steps != kNoPattern && a.stepZeros < count))
      return std::nullopt;

    IntegerPlan plan = onBases();
    setOffsets(plan, [&](unsigned lane) {
      return integerResult({Action::Sra, operation().type},
                           (a.constant & lost) + offsetsOf(a)[lane], count);
    });
    plan.result.stepZeros -= a.steps != kNoPattern ? count : 0;
    const bool isSigned = action == Action::Sra || (isWord && count == 0);
    if (!isWord && a.liesIn(isSigned ? -kModest : 0, kModest))
      return plan;
    return confine(plan, width() - count, isSigned);
  }

  /// Whether the lanes differ only in low bits that are known for each of them.
  bool variesInKnownBits(const Form &form, unsigned bits) const {
    return form.steps == kNoPattern && std::ranges::all_of(offsetsOf(form), [&](int64_t offset) {
             return (form.constant & lowBits(bits)) + offset <= lowBits(bits);
           });
  }

  std::optional<IntegerPlan> bitwise() {
    IntegerPlan plan = onBases();
    const unsigned known = std::min(knownBitsOf(a), knownBitsOf(b));
    const bool keepsOnlyKnown = action == Action::And && b.isConstant() &&
                                b.constant <= lowBits(known) &&
                                (a.steps == kNoPattern || a.stepZeros >= known);
    if (keepsOnlyKnown || (variesInKnownBits(a, known) && variesInKnownBits(b, known))) {
      const auto lowResult = [&](unsigned lane) {
        return lowBits(known) & integerResult<uint64_t>(action, a.constant + offsetsOf(a)[lane],
                                                        b.constant + offsetsOf(b)[lane]);
      };
      setOffsets(plan, [&](unsigned lane) { return lowResult(lane) - lowResult(0); });
      plan.result.steps = kNoPattern;
      plan.result.stepZeros = 0;
      return plan;
    }
    if (b.isConstant())
      if (const std::optional<IntegerPlan> masked = withConstant(plan))
        return masked;
    return action == Action::Or ? disjointOr(plan) : std::nullopt;
  }

  /// A constant that is all zeros or all ones wherever the lanes differ treats them alike.
  std::optional<IntegerPlan> withConstant(IntegerPlan plan) {
    const uint64_t shared = lowBits(std::min<unsigned>(std::countr_zero(bitsIn(offsetsOf(a))),
                                                       a.steps != kNoPattern ? a.stepZeros : 64));
    const bool isAnd = action == Action::And;
    if ((isAnd ? ~b.constant : b.constant) <= shared)
      return plan;
    if (isAnd && b.constant <= shared) {
      plan.result.offsets = plan.result.steps = kNoPattern;
      plan.result.stepZeros = 0;
      return plan;
    }
    if (action == Action::Xor && ~b.constant <= shared && a.steps == kNoPattern) {
      setOffsets(plan, [&](unsigned lane) { return -uint64_t(offsetsOf(a)[lane]); });
      return plan;
    }
    const unsigned bits = std::bit_width(b.constant);
    if (!isAnd || (b.constant | shared) != lowBits(bits))
      return std::nullopt;
    return a.liesIn(0, lowBits(bits)) ? plan : confine(plan, bits, /*isSigned=*/false);
  }

  /// A compiler writes a sum as an or where it knows that nothing carries.
  std::optional<IntegerPlan> disjointOr(IntegerPlan plan) {
    const uint64_t bits = bitsIn(offsetsOf(a)) | bitsIn(offsetsOf(b));
    if (!options.mayBet || a.steps != kNoPattern || b.steps != kNoPattern || bits > kModest ||
        (plan.result.constant & bits) != 0)
      return std::nullopt;
    setOffsets(plan, [&](unsigned lane) { return offsetsOf(a)[lane] | offsetsOf(b)[lane]; });
    plan.bet = IntegerPlan::Disjoint;
    plan.patternBits = bits;
    return plan;
  }

  std::optional<IntegerPlan> confineWord(const std::optional<IntegerPlan> &plan) {
    return plan && isWord ? confine(*plan, 32, /*isSigned=*/true) : plan;
  }

  /// The plan's pattern is right modulo 2 to the `bits`, and the result is a field of that size.
  std::optional<IntegerPlan> confine(IntegerPlan plan, unsigned bits, bool isSigned) {
    Form &result = plan.result;
    const LanePattern wrapped = offsetsOf(result);
    setOffsets(plan, [&](unsigned lane) { return wrapped[lane] << (64 - bits) >> (64 - bits); });
    if (!result.hasPattern() ||
        variesInKnownBits(result, std::min(knownBitsOf(result), isSigned ? bits - 1 : bits)))
      return plan;

    const auto [lowest, highest] = std::ranges::minmax(offsetsOf(result));
    const bool spreadsWidely = uint64_t(highest) - lowest > lowBits(bits) >> 4;
    if (!options.mayBet || bits < kFewestBitsToBetOn || spreadsWidely ||
        result.anchor != Anchor::Held || (result.steps != kNoPattern && bits > kMostBitsOfSteps))
      return std::nullopt;
    plan.bet = IntegerPlan::NoWrap;
    plan.fieldBits = bits;
    plan.isFieldSigned = isSigned;
    return plan;
  }

  /// Addresses are a scalar plus a scaled index, which need never be widened.
  std::optional<IntegerPlan> aroundVector() {
    if (b.hasVector())
      return std::nullopt;
    std::optional<IntegerPlan> plan;
    unsigned shift = a.shift;
    if ((action == Action::Add || action == Action::Sub) && !range.fitsWord()) {
      plan = sum();
    } else if (action == Action::Sll && b.isConstant() && a.vector != VectorKind::Wide) {
      shift += b.constant % 64;
      plan = shift < 64 ? product() : std::nullopt;
    }
    if (plan) {
      plan->result.vector = a.vector;
      plan->result.shift = shift;
    }
    return plan;
  }

  /// The second half of an extension by two shifts.
  std::optional<IntegerPlan> onUpperWord() const {
    if (isWord || !isShiftRight(action) || !b.isConstant() || a.shift < 32 || !a.hasVector() ||
        a.anchor != Anchor::Zero || a.constant != 0 || a.hasPattern())
      return std::nullopt;
    const unsigned count = b.constant % 64;
    Form result = vectorForm(range.lowest, range.highest);
    if (count <= 32) {
      result.vector = action == Action::Sra ? VectorKind::Words : VectorKind::UnsignedWords;
      result.shift = 32 - count;
    }
    return IntegerPlan{result, IntegerPlan::UpperWord, operation()};
  }

  /// An operation on low words that gives the low word of the result, if there is one.
  std::optional<Action> actionOnWords() const {
    const bool areSigned = a.fitsWord() && b.fitsWord();
    const bool areUnsigned = a.fitsUnsignedWord() && b.fitsUnsignedWord();
    const auto when = [&](bool holds) { return holds ? std::optional(action) : std::nullopt; };
    switch (action) {
    case Action::Sll:
      return when(b.liesIn(0, 31));
    case Action::Srl:
      return when(areUnsigned && b.liesIn(0, 31));
    case Action::Sra:
      return when(areSigned && b.liesIn(0, 31));
    case Action::Slt:
      return areSigned ? action : (areUnsigned ? std::optional(Action::Sltu) : std::nullopt);
    case Action::Sltu:
      return when(areSigned || areUnsigned);
    case Action::CzeroEqz:
    case Action::CzeroNez:
      return action;
    case Action::Div:
    case Action::Rem:
      return when(areSigned);
    case Action::Divu:
    case Action::Remu:
      return when(areUnsigned);
    default:
      return when(keepsToLowWords(action));
    }
  }

  IntegerPlan onLanes() const {
    Form result = vectorForm(range.lowest, range.highest);
    if (options.onlyLowWord && !result.fitsWord())
      result = formOf(Type::I32, false);
    const std::optional<Action> narrow = isWord ? action : actionOnWords();
    if (narrow && result.vector != VectorKind::Wide)
      return {result, IntegerPlan::OnWords, {*narrow, Type::I32}};
    return {result, IntegerPlan::OnWide, operation()};
  }

  Forms &forms;
  const IntegerOptions options;
  const bool swaps;
  const Form &a, &b;
  const Action action;
  bool isWord;
  Form range;
};

} // namespace

IntegerPlan planInteger(Forms &forms, Operation operation, const Form &a, const Form &b,
                        IntegerOptions options) {
  return Planner(forms, operation, a, b, options).run();
}

} // namespace vx::simx::jit
