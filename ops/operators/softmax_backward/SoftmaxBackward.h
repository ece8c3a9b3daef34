// The gradient of Softmax's input, from its output and that output's gradient.
#pragma once

#include <vxops/Operator.h>

namespace vx::ops {

struct SoftmaxBackward {
  Tensor grad;  ///< Floats.
  Tensor y;     ///< Like grad.
  Tensor gradX; ///< Like grad; may be grad or y.
  int64_t axis = -1;
  bool log = false;

  static const Operator &definition();
};

} // namespace vx::ops
