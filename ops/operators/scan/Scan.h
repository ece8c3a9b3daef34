// Running sums and products along an axis.
#pragma once

#include <vxops/Operator.h>

namespace vx::ops {

/// Each element of y combines those of x up to and including its own. Floats are accumulated in
/// float64.
struct Scan {
  enum class Function { Sum, Prod };

  Function function = {};
  Tensor x;
  Tensor y; ///< Like x, but int64 for integers and bool; may be x.
  int64_t axis = -1;

  static const Operator &definition();
};

} // namespace vx::ops
