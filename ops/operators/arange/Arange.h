// Evenly spaced numbers.
#pragma once

#include <vxops/Operator.h>

namespace vx::ops {

/// out[i] = start + i * step, computed in int64 or float64.
struct Arange {
  Operand start = 0; ///< A number, or a tensor with no axes and out's dtype.
  Operand step = 1;  ///< The same.
  Tensor out;        ///< One axis; integers or floats.

  static const Operator &definition();
};

} // namespace vx::ops
