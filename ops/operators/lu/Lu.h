// LU factorisation of a batch of small matrices, and solving with the factors, as in LAPACK.
#pragma once

#include <vxops/Operator.h>

namespace vx::ops {

/// Replaces each matrix by U and, below the diagonal, by the unit triangle L.
struct Lu {
  Tensor a; ///< [batch, n, n], float or complex.
  /// int32 [batch, n]: the row, from 1, that each row was swapped with. Left out, none is swapped.
  Tensor pivots;
  Tensor info; ///< int32 [batch]: the first zero on U's diagonal, from 1; or 0.

  static const Operator &definition();
};

/// Replaces b by the x for which a x = b, given what Lu made of a.
struct LuSolve {
  Tensor factors;
  Tensor pivots;           ///< Optional.
  Tensor b;                ///< [batch, n, columns], of the factors' dtype.
  Tensor info;             ///< Optional; as for Lu.
  bool transposed = false; ///< Solves with a's transpose.
  bool conjugated = false; ///< Solves with a's conjugate.
  bool inverts = false;    ///< b is taken to be the identity, and is not read.

  static const Operator &definition();
};

} // namespace vx::ops
