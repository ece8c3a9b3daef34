// Copies between a triangle of a matrix and its packed form, which is its columns in a row.
#pragma once

#include <vxops/Operator.h>

namespace vx::ops {

struct Pack {
  Tensor matrix; ///< [n, n]. Its other triangle is neither read nor written.
  Tensor packed; ///< [n * (n + 1) / 2], of the matrix's dtype.
  bool isUpper = false;
  bool unpacks = false; ///< The copy goes to the matrix.

  static const Operator &definition();
};

} // namespace vx::ops
