// CUDA arrays, and the texture and surface objects that refer to them.
#pragma once

#include "runtime/cuda/Handles.h"

#include <algorithm>
#include <optional>
#include <vector>

/// An array's elements are tightly packed rows, and then slices or layers.
struct cudaArray {
  void *data = nullptr;
  cudaChannelFormatDesc format{};
  cudaExtent extent{}; ///< As the program gave it, with 0 for a dimension that it lacks.
  unsigned flags = 0;
  size_t elementBytes = 0;
  bool isLevel = false; ///< It belongs to a mipmapped array.

  size_t rowBytes() const { return extent.width * elementBytes; }
  size_t rows() const { return std::max<size_t>(extent.height, 1); }
  size_t slices() const { return std::max<size_t>(extent.depth, 1); }
};

struct cudaMipmappedArray {
  std::vector<cudaArray_t> levels;
};

namespace vx::cuda {

struct Context;

/// What the program gave for a texture or surface. The object itself is an address on the device.
struct TextureObject {
  cudaResourceDesc resource{};
  cudaTextureDesc sampling{};
  bool isSurface = false;
  std::optional<cudaResourceViewDesc> view = std::nullopt;
};

/// The bytes of one element. Throws if no array or texture can have the format.
size_t elementBytes(const cudaChannelFormatDesc &format);

cudaArray_t createArray(Context &context, const cudaChannelFormatDesc &format,
                        const cudaExtent &extent, unsigned flags);
/// Does not wait for work that uses it.
void destroyArray(Context &context, cudaArray_t array);

cudaTextureObject_t createTextureObject(Context &context, const cudaResourceDesc &resource,
                                        const cudaTextureDesc &desc,
                                        const cudaResourceViewDesc *view = nullptr);
cudaSurfaceObject_t createSurfaceObject(Context &context, const cudaResourceDesc &resource);
/// Of either kind. Work that is under way can still use it.
void destroyTextureObject(Context &context, unsigned long long handle);

} // namespace vx::cuda
