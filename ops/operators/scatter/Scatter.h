// Writes or adds elements along an axis at their indices.
#pragma once

#include <vxops/Operator.h>

namespace vx::ops {

/// For axis 0, destination[index[i][j]][j] = source[i][j]. Elements with one index arrive in order.
/// An index out of range fails a device assertion.
struct Scatter {
  enum class Function { Sum, Prod, Max, Min };

  Operand source; ///< Of the destination's dtype; broadcast to index's shape.
  Tensor index;   ///< int64, with as many axes as the destination.
  Tensor destination;
  int64_t axis = 0;
  bool accumulate = false; ///< Combines each element with the destination's.
  bool distinct = false; ///< A promise that no line repeats an index, which makes long ones faster.
  Function function = Function::Sum; ///< How it combines them. Max and Min keep a NaN.

  static const Operator &definition();
};

} // namespace vx::ops
