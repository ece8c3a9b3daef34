// Normalises each channel by statistics that are already known.
#pragma once

#include <vxops/Operator.h>

namespace vx::ops {

/// y = (x - mean) / sqrt(variance + epsilon) * weight + bias
struct BatchNorm {
  Tensor x;        ///< Floats, [batch, channels, any further axes].
  Tensor mean;     ///< [channels], of x's dtype, or float32 for a 16-bit x.
  Tensor variance; ///< The same.
  Tensor weight;   ///< The same; optional.
  Tensor bias;     ///< The same; optional.
  Tensor y;        ///< Like x; may be x.
  double epsilon = 1e-5;

  static const Operator &definition();
};

} // namespace vx::ops
