// Layer normalisation over a tensor's last axes.
#pragma once

#include <vxops/Operator.h>

namespace vx::ops {

/// y = (x - mean) * rstd * weight + bias, where rstd = 1 / sqrt(variance + epsilon).
struct LayerNorm {
  Tensor x;      ///< Floats.
  Tensor weight; ///< Optional. The shape of the last axes; x's dtype, or float32 for a narrow one.
  Tensor bias;   ///< The same.
  Tensor y;      ///< Like x; may be x.
  Tensor mean;   ///< Optional. x's shape with 1 for the last axes; at least float32.
  Tensor rstd;   ///< The same.
  int64_t axes = 1; ///< How many last axes.
  double epsilon = 1e-5;

  static const Operator &definition();
};

} // namespace vx::ops
