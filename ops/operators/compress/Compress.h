// Picks out the elements that a mask marks, or their places.
#pragma once

#include <vxops/Operator.h>

namespace vx::ops {

/// Fills y from its start, in the mask's row-major order. The caller sizes y, as by summing the
/// mask with Reduce. What does not fit is dropped, and the rest of a longer y is left as it is.
struct Compress {
  Tensor mask; ///< bool.
  /// Contiguous. With x, [count] of x's dtype. Without, int64 [count, the mask's rank], which gets
  /// the index of each marked element.
  Tensor y;
  Tensor x; ///< Optional; broadcast to the mask.

  static const Operator &definition();
};

} // namespace vx::ops
