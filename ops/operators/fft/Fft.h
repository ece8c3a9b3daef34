// The discrete Fourier transform, of any length.
#pragma once

#include <vxops/Operator.h>

namespace vx::ops {

/// Along each axis, y[k] = the sum of x[j] * exp(-2 pi i j k / n), and the inverse has +2 pi i.
/// The spectrum of n real numbers is kept as its first n / 2 + 1, along the last of `axes`.
struct Fft {
  Tensor x;  ///< float32, float64, complex64 or complex128.
  Tensor y;  ///< Of x's precision; may be x if both are complex.
  Dims axes; ///< Empty for all.
  bool inverse = false;
  /// If not 0, x is the spectrum of so many real numbers, and y is real. Imaginary parts that such
  /// a spectrum cannot have do not count.
  int64_t realLength = 0;
  double scale = 1; ///< A factor of the result. Neither direction divides by n.

  static const Operator &definition();
};

} // namespace vx::ops
