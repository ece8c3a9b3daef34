// The inner product of two vectors.
#pragma once

#include <vxops/Operator.h>

namespace vx::ops {

/// Floats are accumulated in float64.
struct Dot {
  Tensor a;   ///< One axis.
  Tensor b;   ///< Like a.
  Tensor out; ///< No axes, and a's dtype.
  bool conjugateA = false;

  static const Operator &definition();
};

} // namespace vx::ops
