// Householder's QR factorisation of each matrix in a batch, in LAPACK's form.
#pragma once

#include <vxops/Operator.h>

namespace vx::ops {

/// R replaces a's upper triangle. Q is the product of the reflections I - tau v v', whose v has a 1
/// on the diagonal and the rest below it.
struct Qr {
  Tensor a;    ///< [batch, m, n], float or complex.
  Tensor taus; ///< [batch, min(m, n)], of a's dtype.
  /// Optional: [batch, m, columns], for m >= n. The first n rows become the least-squares solutions
  /// of a x = b, unless R is singular, and the rest those of Q' b.
  Tensor b;
  Tensor info; ///< Optional: int32 [batch]. 0, or the place from 1 of R's first diagonal zero.

  static const Operator &definition();
};

} // namespace vx::ops
