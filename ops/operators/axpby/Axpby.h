// A weighted sum of two tensors, by the rules of BLAS.
#pragma once

#include <vxops/Operator.h>

namespace vx::ops {

/// out = alpha * x + beta * y. A term whose weight is zero is left out, so its NaNs do no harm.
struct Axpby {
  Operand alpha = 1; ///< A single value.
  Operand x;
  Operand beta = 1; ///< A single value.
  Operand y;        ///< Broadcasts with x.
  Tensor out;       ///< Of the tensors' dtype, float or complex; may be x or y.
  bool conjugateX = false;
  bool conjugateY = false;

  static const Operator &definition();
};

} // namespace vx::ops
