// The largest element of each window that slides over images.
#pragma once

#include <vxops/Operator.h>

namespace vx::ops {

/// Padding never wins. Of equal elements the first does, but of NaNs the last, as in PyTorch.
struct MaxPool {
  Tensor images; ///< Floats, [batch, channels, 1 to 3 axes].
  Tensor maxima; ///< [batch, channels, the windows along each axis], of the images' dtype.
  /// Optional; int64, shaped like the maxima. Numbers the winner within its channel, row by row.
  Tensor indices;
  Dims size;     ///< Of a window, for each axis or one for all.
  Dims stride;   ///< As for Unfold.
  Dims padding;  ///< The same.
  Dims dilation; ///< The same.

  static const Operator &definition();
};

} // namespace vx::ops
