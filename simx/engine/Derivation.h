// Integer arithmetic on patterns.
//
// Lane 0's offset is always zero, so a result's base is just the operation on the two bases. Its
// pattern is found once, lane by lane, together with conditions on the bases under which the same
// operand patterns give the same result pattern. The interpreter checks those conditions each time.
#pragma once

#include "isa/model/Operation.h"
#include "simx/engine/Pattern.h"

#include <algorithm>

namespace vx::simx {

/// Says that some bits of a base lie in a range. The default always holds.
struct Condition {
  enum Subject : uint8_t { OnA, OnB, OnDifference, OnResult };

  Subject subject = OnA;
  uint64_t low = 0;
  uint64_t mask = 0;
  uint64_t span = 0;

  bool holdsFor(uint64_t value) const { return ((value - low) & mask) <= span; }
};

struct Derivation {
  Form a = kWide;
  Form b = kWide;
  Form result = kWide;
  std::array<Condition, 3> conditions;

  bool appliesTo(Patterned left, Patterned right, uint64_t resultBase) const {
    const uint64_t subjects[] = {left.base, right.base, left.base - right.base, resultBase};
    return left.form == a && right.form == b &&
           std::ranges::all_of(conditions, [&](const Condition &condition) {
             return condition.holdsFor(subjects[condition.subject]);
           });
  }
};

/// Nothing if the result is better held as a vector.
std::optional<Derivation> derive(PatternTable &patterns, Operation operation, Patterned a,
                                 Patterned b);

} // namespace vx::simx
