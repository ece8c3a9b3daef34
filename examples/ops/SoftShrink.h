// Moves each element towards zero by a threshold, and stops at zero.
#pragma once

#include <vxops/Operator.h>

struct SoftShrink {
  vx::ops::Tensor x; ///< float32.
  vx::ops::Tensor y; ///< Like x; may be x.
  double threshold = 0.5;

  static const vx::ops::Operator &definition();
};
