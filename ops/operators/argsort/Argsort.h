// The order of the elements along an axis.
#pragma once

#include <vxops/Operator.h>

namespace vx::ops {

/// Gives the indices at which Gather finds x sorted. Equal elements keep their order, the two zeros
/// are equal, and a NaN is larger than any number.
struct Argsort {
  Tensor x;     ///< Of any dtype but the complex ones, with at least one axis.
  Tensor order; ///< int64, with x's shape.
  int64_t axis = -1;
  bool descending = false;

  static const Operator &definition();
};

} // namespace vx::ops
