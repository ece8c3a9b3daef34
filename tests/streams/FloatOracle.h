// RISC-V's floating-point results and flags, worked out with MPFR, and operands that are hard to
// get right. Operands are not NaN-boxed; results are as a register holds them.
#pragma once

#include "simx/model/Operation.h"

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
constexpr bool mpfrKnows(simx::Operation operation) {
  return operation.rounds() || operation.isIn(simx::Action::Fmin, simx::Action::Fle);
}

FloatResult mpfrResult(simx::Operation operation, const std::array<uint64_t, 3> &bits,
                       isa::RoundingMode mode);

std::array<uint64_t, 3> chooseOperands(std::mt19937_64 &random, simx::Operation operation);

} // namespace vx::test
