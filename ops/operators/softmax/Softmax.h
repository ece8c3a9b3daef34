// Softmax along an axis, or its logarithm.
#pragma once

#include <vxops/Operator.h>

namespace vx::ops {

struct Softmax {
  Tensor x; ///< Floats.
  Tensor y; ///< Like x; may be x.
  int64_t axis = -1;
  bool log = false;

  static const Operator &definition();
};

} // namespace vx::ops
