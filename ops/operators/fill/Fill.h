// Sets all elements of a tensor to one value.
#pragma once

#include <vxops/Operator.h>

namespace vx::ops {

struct Fill {
  Operand value; ///< A number or a tensor with no axes, cast as Copy does.
  Tensor out;

  static const Operator &definition();
};

} // namespace vx::ops
