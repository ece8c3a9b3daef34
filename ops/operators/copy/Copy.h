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

/// Copies between a batch and tensors that lie anywhere. Only C++ can call this.
struct CopyOnList {
  Tensor list;  ///< int64 [count], contiguous: the address of each tensor.
  Tensor batch; ///< [count, each tensor's shape], of their dtype.
  Dims strides; ///< Of each tensor.
  bool fillsBatch = true;

  static const Operator &definition();
};

} // namespace vx::ops
