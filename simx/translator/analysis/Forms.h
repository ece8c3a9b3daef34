// The forms and patterns of one translation, and the lattice that the forms make.
#pragma once

#include "isa/model/Operation.h"
#include "simx/translation/Form.h"

#include "llvm/ADT/StringMap.h"

#include <deque>
#include <optional>

namespace vx::simx::jit {

using FormId = uint32_t;
/// Of a register that is dead or undefined, and of a stack slot of which nothing is known.
inline constexpr FormId kNoForm = 0;

/// What may be lost, or must be, where paths meet.
struct Meeting {
  bool isFloat = false;
  bool onlyLowWord = false;
  /// The paths were taken by different lanes, so no held scalar can serve both.
  bool isDivergent = false;
};

class Forms {
public:
  Forms();

  const Form &operator[](FormId id) const { return forms[id]; }
  FormId intern(const Form &form);
  const std::deque<Form> &all() const { return forms; }

  const LanePattern &pattern(PatternId id) const { return patterns[id]; }
  PatternId intern(const LanePattern &pattern);
  const std::deque<LanePattern> &allPatterns() const { return patterns; }

  /// The number k for which `multiple` is k times `steps`.
  std::optional<int64_t> ratio(const LanePattern &multiple, PatternId steps) const;
  /// The smallest pattern of which this one, not all zeros, is a multiple, if it can serve as
  /// steps.
  std::optional<PatternId> stepsFor(const LanePattern &multiple);
  LanePattern difference(PatternId a, PatternId b) const;

  /// A form to which both can be converted. It prefers the patterns of `a`.
  Form join(const Form &a, const Form &b, Meeting meeting);
  /// Whether every value of one form can be held in the other.
  bool canConvert(const Form &from, const Form &to, bool onlyLowWord) const;

private:
  std::optional<Form> joinScalarParts(const Form &a, const Form &b);

  std::deque<Form> forms;
  std::deque<LanePattern> patterns;
  llvm::StringMap<FormId> formIds;
  llvm::StringMap<PatternId> patternIds;
};

/// A bare vector to which both can be converted.
Form joinAsVector(const Form &a, const Form &b, Meeting meeting);

Form constantForm(uint64_t value);
Form codeForm(uint64_t offset);
/// A uniform value of which only the range is known.
Form scalarForm(int64_t lowest = INT64_MIN, int64_t highest = INT64_MAX);
/// The narrowest bare vector that holds a range of integers.
Form vectorForm(int64_t lowest = INT64_MIN, int64_t highest = INT64_MAX);
/// Any value of the type, as a register holds it.
Form formOf(Type type, bool isUniform);

/// How many low bits of the base are those of `constant`.
unsigned knownBitsOf(const Form &form);
/// Makes the range of a form that keeps growing one of a few, so that loops soon settle.
void widenRange(Form &form, bool isFloat);

template <class Function> LanePattern patternOf(Function function) {
  LanePattern pattern;
  for (unsigned lane = 0; lane < kLanes; ++lane)
    pattern[lane] = static_cast<int64_t>(function(lane));
  return pattern;
}

} // namespace vx::simx::jit
