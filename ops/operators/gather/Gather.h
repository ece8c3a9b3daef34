// Picks elements along an axis by their indices.
#pragma once

#include <vxops/Operator.h>

namespace vx::ops {

/// For axis 0, y[i][j] = x[index[i][j]][j]. An index out of range fails a device assertion.
struct Gather {
  Tensor x;
  Tensor index; ///< int64, with as many axes as x.
  Tensor y;     ///< index's shape and x's dtype.
  int64_t axis = 0;

  static const Operator &definition();
};

} // namespace vx::ops
