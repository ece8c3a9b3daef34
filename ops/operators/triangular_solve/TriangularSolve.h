// Solves a triangular system of equations in place.
#pragma once

#include <vxops/Operator.h>

namespace vx::ops {

/// Replaces b by the x for which a x = alpha * b. A zero on the diagonal gives infinities or NaNs.
struct TriangularSolve {
  Tensor a;          ///< [n, n], float or complex. Only its triangle is read.
  Tensor b;          ///< [n, columns], of a's dtype.
  Operand alpha = 1; ///< A single value. If it is zero, b becomes zero whatever a holds.
  bool upper = false;
  bool unitDiagonal = false; ///< The diagonal is taken to be 1, and is not read.
  bool conjugateA = false;

  static const Operator &definition();
};

} // namespace vx::ops
