// Adds sliding windows back up into images: the gradient of Unfold.
#pragma once

#include <vxops/Operator.h>

namespace vx::ops {

/// Each element of the images becomes the sum of the windows' elements that Unfold takes from it.
struct Fold {
  Tensor windows; ///< Floats, shaped as for Unfold, with any strides.
  Tensor images;  ///< [batch, channels, 1 to 3 axes], of the windows' dtype.
  Dims stride;    ///< As for Unfold.
  Dims padding;   ///< The same.
  Dims dilation;  ///< The same.

  static const Operator &definition();
};

} // namespace vx::ops
