// Matrices that are zero but for some diagonals. As in BLAS, element (i, j) of such a matrix is
// band[above + i - j, j], and the band's corners are not read. Sums are made in float64.
#pragma once

#include <vxops/Operator.h>

namespace vx::ops {

/// y = alpha * a x + beta * y, by Gemm's rules for weights of zero.
struct BandProduct {
  enum class Form {
    Plain,
    Transposed,
    Adjoint,   ///< Transposed and conjugated.
    Symmetric, ///< The band is one triangle, and the other mirrors it.
    Hermitian
  };

  Form form = {};
  Tensor band;       ///< [diagonals, the stored matrix's columns], float or complex.
  int64_t above = 0; ///< How many diagonals are above the main one.
  Tensor x;          ///< One axis, of the band's dtype.
  Tensor y;          ///< The same.
  Operand alpha = 1; ///< A single value.
  Operand beta = 0;  ///< The same.
  bool hasUnitDiagonal = false;

  static const Operator &definition();
};

/// Solves a x = b in place, for a triangular band: `above` is 0, or all but one of its diagonals.
struct BandSolve {
  BandProduct::Form form = {}; ///< One of the first three.
  Tensor band;
  int64_t above = 0;
  Tensor x;
  bool hasUnitDiagonal = false;

  static const Operator &definition();
};

} // namespace vx::ops
