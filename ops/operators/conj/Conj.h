// The complex conjugate: a + bi becomes a - bi.
#pragma once

#include <vxops/Operator.h>

namespace vx::ops {

/// Only the sign bit of each imaginary part changes, also in a zero, an infinity or a NaN.
struct Conj {
  Tensor x; ///< complex64 or complex128.
  Tensor y; ///< Like x; may be x.

  static const Operator &definition();
};

} // namespace vx::ops
