#include "simx/translator/analysis/Forms.h"

#include "isa/model/Semantics.h"

#include <numeric>
#include <span>
#include <stdexcept>

namespace vx::simx::jit {
namespace {

/// Bounds the entries of steps, so that a step of 40 bits times any of them cannot overflow.
constexpr int64_t kMaxStepMultiple = 1 << 16;
constexpr int64_t kLowestBoxed = -(int64_t{1} << 32);

template <class T> llvm::StringRef keyOf(const T &value) {
  static_assert(std::has_unique_object_representations_v<T>);
  return {reinterpret_cast<const char *>(&value), sizeof value};
}

bool haveSameFixedBase(const Form &a, const Form &b) {
  return a.anchor != Anchor::Held && a.anchor == b.anchor && a.constant == b.constant &&
         a.perHart == b.perHart;
}

/// Whether making the NaNs canonical, in a vector of this kind, leaves the value as it is.
bool toleratesRawNans(const Form &form, VectorKind kind) {
  if (!form.isConstant())
    return form.hasRawNans && form.vector == kind;
  const FloatFormat format = kind == VectorKind::Singles ? kSingle : kDouble;
  return (form.constant & (format.signBit() - 1)) <= format.infinity();
}

bool areBetterAsVector(const Form &a, const Form &b, Meeting meeting) {
  if (meeting.isDivergent &&
      (a.hasScalars() || b.hasScalars() || !haveSameFixedBase(a, b) || a.offsets != b.offsets))
    return true;
  if (!a.hasVector() && !b.hasVector())
    return false;
  const bool fitWords =
      (a.fitsWord() && b.fitsWord()) || (a.fitsUnsignedWord() && b.fitsUnsignedWord());
  const auto isBareWide = [](const Form &form) {
    return form.isBareVector() && form.vector == VectorKind::Wide;
  };
  if (meeting.isFloat || meeting.onlyLowWord || fitWords || isBareWide(a) || isBareWide(b))
    return true;
  return a.hasVector() && b.hasVector() && (a.vector != b.vector || a.shift != b.shift);
}

} // namespace

Forms::Forms() {
  intern(Form{.lowest = 0, .highest = 0, .anchor = Anchor::Nothing});
  intern(LanePattern{});
}

FormId Forms::intern(const Form &form) {
  const auto [entry, isNew] = formIds.try_emplace(keyOf(form), forms.size());
  if (isNew)
    forms.push_back(form);
  return entry->second;
}

PatternId Forms::intern(const LanePattern &pattern) {
  if (patterns.size() > UINT16_MAX)
    throw std::length_error("it has too many patterns");
  const auto [entry, isNew] = patternIds.try_emplace(keyOf(pattern), patterns.size());
  if (isNew)
    patterns.push_back(pattern);
  return entry->second;
}

std::optional<int64_t> Forms::ratio(const LanePattern &multiple, PatternId steps) const {
  const LanePattern &unit = patterns[steps];
  const size_t lane = std::ranges::find_if(unit, std::identity()) - unit.begin();
  const int64_t factor = lane < kLanes ? multiple[lane] / unit[lane] : 0;
  const auto product = patternOf([&](unsigned each) { return uint64_t(factor) * unit[each]; });
  return product == multiple ? std::optional(factor) : std::nullopt;
}

std::optional<PatternId> Forms::stepsFor(const LanePattern &multiple) {
  if (std::ranges::count(multiple, INT64_MIN) != 0)
    return std::nullopt;
  int64_t divisor = 0;
  for (const int64_t entry : multiple)
    divisor = std::gcd(divisor, entry);
  if (*std::ranges::find_if(multiple, std::identity()) < 0)
    divisor = -divisor;
  const LanePattern unit = patternOf([&](unsigned lane) { return multiple[lane] / divisor; });
  const auto [lowest, highest] = std::ranges::minmax(unit);
  if (lowest < -kMaxStepMultiple || highest > kMaxStepMultiple)
    return std::nullopt;
  return intern(unit);
}

LanePattern Forms::difference(PatternId a, PatternId b) const {
  return patternOf([&](unsigned lane) { return uint64_t(patterns[a][lane]) - patterns[b][lane]; });
}

std::optional<Form> Forms::joinScalarParts(const Form &a, const Form &b) {
  if (a.steps == kNoPattern && b.steps != kNoPattern)
    return joinScalarParts(b, a);
  Form result = a;
  if (!haveSameFixedBase(a, b)) {
    result.anchor = Anchor::Held;
    result.perHart = 0;
    result.knownBits = std::min<unsigned>(
        {knownBitsOf(a), knownBitsOf(b), unsigned(std::countr_zero(a.constant ^ b.constant))});
    result.constant &= lowBits(result.knownBits);
  }
  if (b.steps != kNoPattern && b.steps != a.steps)
    return std::nullopt;
  if (b.steps != kNoPattern)
    result.stepZeros = std::min(a.stepZeros, b.stepZeros);
  if (a.offsets == b.offsets)
    return result;

  // Offsets that differ by a multiple of one pattern become a step.
  const LanePattern excess = difference(b.offsets, a.offsets);
  if (a.steps == kNoPattern) {
    result.steps = stepsFor(excess).value_or(kNoPattern);
    result.stepZeros = 64;
  }
  const std::optional<int64_t> factor = ratio(excess, result.steps);
  if (!factor)
    return std::nullopt;
  result.stepZeros = std::min<unsigned>(result.stepZeros, std::countr_zero(uint64_t(*factor)));
  return result;
}

Form joinAsVector(const Form &a, const Form &b, Meeting meeting) {
  const int64_t lowest = std::min(a.lowest, b.lowest);
  const int64_t highest = std::max(a.highest, b.highest);
  if (meeting.isFloat) {
    Form result = formOf(a.isBoxed() && b.isBoxed() ? Type::F32 : Type::F64, false);
    result.hasRawNans = (a.hasRawNans || b.hasRawNans) && toleratesRawNans(a, result.vector) &&
                        toleratesRawNans(b, result.vector);
    return result;
  }
  if (meeting.onlyLowWord && !(a.fitsWord() && b.fitsWord()))
    return formOf(Type::I32, false);
  return vectorForm(lowest, highest);
}

Form Forms::join(const Form &a, const Form &b, Meeting meeting) {
  std::optional<Form> result;
  if (!areBetterAsVector(a, b, meeting))
    result = joinScalarParts(a, b);
  if (result) {
    const Form &vectorPart = a.hasVector() ? a : b;
    result->vector = vectorPart.vector;
    result->shift = vectorPart.shift;
    result->lowest = std::min(a.lowest, b.lowest);
    result->highest = std::max(a.highest, b.highest);
  } else {
    result = joinAsVector(a, b, meeting);
  }
  result->provenance = std::max(a.provenance, b.provenance);
  return *result;
}

bool Forms::canConvert(const Form &from, const Form &to, bool onlyLowWord) const {
  if (from.anchor == Anchor::Nothing)
    return true;
  const bool isInRange = from.liesIn(to.lowest, to.highest);
  if (to.isBareVector() && to.shift == 0)
    return isInRange || (onlyLowWord && to.vector == VectorKind::Words);

  const bool holdsBase = to.anchor == Anchor::Held
                             ? knownBitsOf(from) >= to.knownBits &&
                                   (from.constant & lowBits(to.knownBits)) == to.constant
                             : haveSameFixedBase(from, to);
  const bool holdsPatterns = (from.steps == kNoPattern || from.steps == to.steps) &&
                             ratio(difference(from.offsets, to.offsets), to.steps);
  const bool holdsVector =
      !from.hasVector() || (from.vector == to.vector && from.shift == to.shift);
  return isInRange && holdsBase && holdsPatterns && holdsVector;
}

Form constantForm(uint64_t value) {
  const auto number = static_cast<int64_t>(value);
  return {.constant = value, .lowest = number, .highest = number};
}

Form codeForm(uint64_t offset) {
  return {.constant = offset, .anchor = Anchor::Code, .provenance = Provenance::Code};
}

Form scalarForm(int64_t lowest, int64_t highest) {
  return {.lowest = lowest, .highest = highest, .anchor = Anchor::Held};
}

Form vectorForm(int64_t lowest, int64_t highest) {
  Form form{.lowest = lowest, .highest = highest, .vector = VectorKind::Wide};
  if (form.fitsWord())
    form.vector = VectorKind::Words;
  else if (form.fitsUnsignedWord())
    form.vector = VectorKind::UnsignedWords;
  return form;
}

Form formOf(Type type, bool isUniform) {
  const unsigned bits = 8 * bytesOf(type);
  int64_t lowest = INT64_MIN;
  int64_t highest = INT64_MAX;
  if (bits < 64 && isFloat(type)) {
    lowest = kLowestBoxed;
    highest = -1;
  } else if (bits < 64) {
    lowest = isUnsigned(type) ? 0 : -(int64_t{1} << (bits - 1));
    highest = lowest + static_cast<int64_t>(lowBits(bits));
  }
  Form form = isUniform ? scalarForm(lowest, highest) : vectorForm(lowest, highest);
  if (!isUniform && lowest == kLowestBoxed)
    form.vector = VectorKind::Singles;
  return form;
}

unsigned knownBitsOf(const Form &form) {
  constexpr unsigned kRegionAlignmentBits = 3;
  constexpr unsigned kFirstHartZeros = std::countr_zero(kLanes);
  switch (form.anchor) {
  case Anchor::Code:
    return kRegionAlignmentBits;
  case Anchor::Hart:
    return std::min(std::countr_zero(form.perHart) + kFirstHartZeros, 64U);
  case Anchor::Held:
    return form.knownBits;
  default:
    return 64;
  }
}

void widenRange(Form &form, bool isFloat) {
  using Range = std::pair<int64_t, int64_t>;
  constexpr Range kAny{INT64_MIN, INT64_MAX};
  constexpr Range kIntegers[] = {
      {0, 1}, {0, INT32_MAX}, {INT32_MIN, INT32_MAX}, {0, UINT32_MAX}, kAny};
  constexpr Range kFloats[] = {{kLowestBoxed, -1}, kAny};
  std::tie(form.lowest, form.highest) =
      *std::ranges::find_if(isFloat ? std::span<const Range>(kFloats) : kIntegers,
                            [&](Range range) { return form.liesIn(range.first, range.second); });
}

} // namespace vx::simx::jit
