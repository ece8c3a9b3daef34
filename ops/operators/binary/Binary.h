// Element-wise functions of two operands that broadcast together.
#pragma once

#include <vxops/Operator.h>

namespace vx::ops {

/// An integer division by zero gives 0.
struct Binary {
  enum class Function {
#define VXOPS_FUNCTION(enumerator, ...) enumerator,
#include "BinaryFunctions.def"
  };

  Function function = {};
  Operand a;
  Operand b;
  Tensor out;        ///< Of the tensors' dtype, but bool for a predicate; may be a or b.
  Operand alpha = 1; ///< A single value, for the functions that name it.

  static const Operator &definition();
};

} // namespace vx::ops
