// Element-wise functions of one tensor, activations among them.
#pragma once

#include <vxops/Operator.h>

namespace vx::ops {

struct Unary {
  enum class Function {
#define VXOPS_FUNCTION(enumerator, ...) enumerator,
#include "UnaryFunctions.def"
  };

  Function function = {};
  Tensor x;
  Tensor y; ///< Like x, but bool for a predicate; may be x.

  static const Operator &definition();
};

} // namespace vx::ops
