// CUDA arrays, and the texture and surface objects that refer to them.
#pragma once

#include "runtime/cuda/Handles.h"

#include <algorithm>

/// An array's elements are tightly packed rows, and then slices or layers.
struct cudaArray {
  void *data = nullptr;
  cudaChannelFormatDesc format{};
  cudaExtent extent{}; ///< As the program gave it, with 0 for a dimension that it lacks.
  unsigned flags = 0;
  size_t elementBytes = 0;

  size_t rowBytes() const { return extent.width * elementBytes; }
  size_t rows() const { return std::max<size_t>(extent.height, 1); }
  size_t slices() const { return std::max<size_t>(extent.depth, 1); }
};

namespace vx::cuda {

/// What the program gave for a texture or surface. The object itself is an address on the device.
struct TextureObject {
  cudaResourceDesc resource{};
  cudaTextureDesc sampling{};
  bool isSurface = false;
};

/// The bytes of one element. Throws if no array or texture can have the format.
size_t elementBytes(const cudaChannelFormatDesc &format);

} // namespace vx::cuda
