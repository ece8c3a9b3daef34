// The product of two matrices, or of each pair in two batches.
#pragma once

#include <vxops/Operator.h>

namespace vx::ops {

/// c = alpha * a b + beta * c. If beta is zero, c's old values do not count, and if alpha is, a and
/// b are not read. Transposes and leading dimensions are strides. 16-bit floats are accumulated in
/// float32.
struct Gemm {
  Tensor a; ///< [m, k] or [batch, m, k]. One matrix serves a whole batch.
  Tensor b; ///< [k, n] or [batch, k, n], of a's dtype.
  /// [m, n] or [batch, m, n]. Of a's dtype, or float32 for int8 and 16-bit floats, or int32 for
  /// int8.
  Tensor c;
  Operand alpha = 1; ///< A single value.
  Operand beta = 0;  ///< The same.
  bool conjugateA = false;
  bool conjugateB = false;

  static const Operator &definition();
};

/// Gemm for batches whose matrices lie anywhere. a, b and c describe one matrix each, and their
/// data is not used. Only C++ can call this.
struct GemmOnLists : Gemm {
  Tensor aList; ///< int64 [batch], contiguous: the address of each matrix.
  Tensor bList; ///< The same.
  Tensor cList; ///< The same.

  static const Operator &definition();
};

} // namespace vx::ops
