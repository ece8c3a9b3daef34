// Makes a matrix from one triangle of another.
#pragma once

#include <vxops/Operator.h>

namespace vx::ops {

struct Triangle {
  /// What becomes of the elements of `out` outside the triangle.
  enum class Rest {
    Zero,
    Unchanged,
    Symmetric, ///< They mirror the triangle. The matrix must be square, and `diagonal` 0.
    Hermitian  ///< The same, conjugated, and the diagonal loses its imaginary part.
  };

  Rest rest = {};
  Tensor x;   ///< Its last two axes are the matrices'. Only the triangle is read.
  Tensor out; ///< Like x; may be x.
  bool upper = false;
  int64_t diagonal = 0;      ///< Where the triangle ends: above the main diagonal if positive.
  bool unitDiagonal = false; ///< The main diagonal becomes 1.

  static const Operator &definition();
};

} // namespace vx::ops
