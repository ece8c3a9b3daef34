// A cuFFT plan's sizes and layouts, and how they become a call of the operator Fft.
#pragma once

#include "ops/framework/Reporting.h"

#include <cufft.h>

namespace vx::cufft {

using namespace ops;

inline constexpr int kMostAxes = 3;

/// Where the input or the output has its elements.
struct Placement {
  Dims embedding; ///< The sizes of the array that holds one signal. Empty for the basic layout.
  int64_t stride = 1;
  int64_t distance = 0; ///< From one signal to the next.
};

struct Transform {
  Dims sizes;
  cufftType type;
  int64_t batch = 1;
  Placement input = {}, output = {};

  /// Refuses wrong sizes, and returns the bytes of the work area.
  size_t check() const;

  /// With no work area, it takes one from the stream's pool.
  void execute(void *in, void *out, int direction, cudaStream_t stream, Workspace area) const;
};

/// The type that has these inputs and outputs, and that computes in `execution`.
cufftType typeFor(cudaDataType input, cudaDataType output, cudaDataType execution);

} // namespace vx::cufft
