// Element-wise functions of three operands that broadcast together.
#pragma once

#include <vxops/Operator.h>

namespace vx::ops {

struct Ternary {
  enum class Function {
#define VXOPS_FUNCTION(enumerator, ...) enumerator,
#include "TernaryFunctions.def"
  };

  Function function = {};
  Operand a;
  Operand b;
  Operand c;
  Tensor out;        ///< Of the tensors' dtype; may be one of them.
  Operand alpha = 1; ///< A single value, for the functions that name it.

  static const Operator &definition();
};

} // namespace vx::ops
