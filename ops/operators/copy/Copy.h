// Copies between tensors with any strides and dtypes.
#pragma once

#include <vxops/Operator.h>

namespace vx::ops {

/// Casts as PyTorch does on CUDA: a float loses its fraction and saturates on its way to int32 or
/// int64, an integer wraps, a complex number loses its imaginary part, and all but zero is true.
/// Within a dtype, bits are kept.
struct Copy {
  Operand source; ///< Broadcast to the destination.
  Tensor destination;

  static const Operator &definition();
};

} // namespace vx::ops
