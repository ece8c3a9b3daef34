// Sums, means, extremes and norms along some axes of a tensor.
#pragma once

#include <vxops/Operator.h>

namespace vx::ops {

/// Floats are accumulated in float64. A NaN is the extreme of its row, and of equal extremes the
/// first counts. Positions number the elements along the axes in row-major order.
struct Reduce {
  enum class Function {
    Sum,  ///< int64 for integers and bool.
    Prod, ///< The same.
    Mean,
    Any, ///< bool.
    All, ///< bool.
    Max,
    Min,
    ArgMax,    ///< A position, as int64.
    ArgMin,    ///< The same.
    ArgMaxAbs, ///< The same, for |real part| + |imaginary part|. As in BLAS, NaNs do not count.
    ArgMinAbs, ///< The same.
    Norm1,
    Norm2, ///< Does not overflow or underflow unless the result does.
    Hypot  ///< The same, but as in C and cuBLAS an infinity wins over a NaN.
  };

  Function function = {};
  Tensor x;
  Tensor y;              ///< Has x's dtype unless the function says otherwise.
  Dims axes;             ///< Empty for all.
  bool keepAxes = false; ///< They stay in y, with size 1.

  static const Operator &definition();
};

} // namespace vx::ops
