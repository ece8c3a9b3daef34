// Integer arithmetic on one value for the whole warp: a uniform register, or a pattern's base.
#pragma once

#include "simx/model/Operation.h"
#include "simx/translator/Lir.h"

namespace vx::simx {

/// A value plus a constant. Adding constants emits nothing, and accesses through one pointer show
/// that they belong together by having the same root.
struct Scalar {
  Ref root;
  uint64_t offset = 0;

  static Scalar constant(uint64_t value) { return {{}, value}; }
  bool isConstant() const { return !root; }
  Scalar operator+(uint64_t addend) const { return {root, offset + addend}; }
  bool operator==(const Scalar &) const = default;
};

constexpr bool fitsInt32(uint64_t value) {
  return static_cast<int64_t>(value) == static_cast<int32_t>(value);
}

class Scalars {
public:
  explicit Scalars(Lir &lir) : lir(lir) {}

  Ref reg(Scalar value);
  /// An immediate if it can be one.
  Operand operand(Scalar value);

  Scalar compute(Operation operation, Scalar a, Scalar b);
  /// Extends the low bytes of `value` as Semantics.h's `extend` does.
  Scalar extend(Type type, Scalar value);
  /// Of an integer type.
  Scalar load(Type type, Operand memory, Traits traits = {});
  void store(Operand memory, Scalar value);

private:
  Ref twoAddress(InstId inst, Scalar a, Scalar b);
  Scalar add(Scalar a, Scalar b);
  Scalar multiply(Scalar a, Scalar b);
  Scalar shift(Operation operation, Scalar a, Scalar b);
  Scalar compound(Operation operation, Scalar a, Scalar b);

  Lir &lir;
};

} // namespace vx::simx
