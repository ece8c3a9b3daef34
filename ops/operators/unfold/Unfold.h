// Copies out the windows that slide over images, which makes a convolution a matrix product.
#pragma once

#include <vxops/Operator.h>

namespace vx::ops {

/// Along each axis, element `within` of window `number` is the image's element at
/// number * stride + within * dilation - padding, or zero if that is outside.
struct Unfold {
  Tensor images; ///< [batch, channels, 1 to 3 axes].
  /// Contiguous [batch, channels, a window's size along each axis, the windows along each], of the
  /// images' dtype.
  Tensor windows;
  Dims stride;   ///< For each axis, or one for all; empty for 1.
  Dims padding;  ///< The same; empty for 0.
  Dims dilation; ///< The same; empty for 1.

  static const Operator &definition();
};

} // namespace vx::ops
