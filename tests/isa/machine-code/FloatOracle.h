// RISC-V's floating-point results and flags, worked out with MPFR, and operands that are hard to
// get right. Operands are not NaN-boxed; results are as a register holds them.
#pragma once

#include "isa/model/Operation.h"

#include <ostream>
#include <random>

namespace vx::test {

struct FloatResult {
  uint64_t bits;
  unsigned flags;

  bool operator==(const FloatResult &) const = default;
  friend std::ostream &operator<<(std::ostream &stream, const FloatResult &result) {
    return stream << std::hex << result.bits << " with flags " << result.flags;
  }
};

/// All that rounds or compares.
constexpr bool mpfrKnows(model::Operation operation) {
  return operation.rounds() || operation.isIn(model::Action::Fmin, model::Action::Fle);
}

FloatResult mpfrResult(model::Operation operation, const std::array<uint64_t, 3> &bits,
                       isa::RoundingMode mode);

std::array<uint64_t, 3> chooseOperands(std::mt19937_64 &random, model::Operation operation);

} // namespace vx::test
