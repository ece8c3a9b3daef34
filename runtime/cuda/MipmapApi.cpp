// Mipmapped arrays. Each level is an ordinary array, half as large as the one before.

#include "runtime/cuda/Runtime.h"

#include <bit>

using namespace vx::cuda;

namespace {

/// A dimension that the array lacks stays 0.
size_t halved(size_t size) { return size > 1 ? size / 2 : size; }

void freeLevels(Context &context, const cudaMipmappedArray &mipmap) {
  for (cudaArray_t level : mipmap.levels)
    destroyArray(context, level);
}

} // namespace

cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t *mipmappedArray,
                                     const cudaChannelFormatDesc *desc, cudaExtent extent,
                                     unsigned numLevels, unsigned flags) {
  return api([&](Call &call) {
    call.refuseDuringCapture();
    require(mipmappedArray && desc);
    const bool isVolume = !(flags & (cudaArrayLayered | cudaArrayCubemap));
    const unsigned mostLevels =
        std::bit_width(std::max({extent.width, extent.height, isVolume ? extent.depth : 0}));
    cudaMipmappedArray made;
    try {
      do {
        made.levels.push_back(createArray(call.context, *desc, extent, flags));
        made.levels.back()->isLevel = true;
        extent = {halved(extent.width), halved(extent.height),
                  isVolume ? halved(extent.depth) : extent.depth};
      } while (made.levels.size() < std::min(numLevels, mostLevels));
    } catch (const Error &) {
      freeLevels(call.context, made);
      throw;
    }
    *mipmappedArray = call.context.mipmaps.add(made);
  });
}

cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t *levelArray,
                                       cudaMipmappedArray_const_t mipmappedArray, unsigned level) {
  return api([&](Call &call) {
    const std::vector<cudaArray_t> &levels = call.context.mipmaps[mipmappedArray].levels;
    require(level < levels.size());
    required(levelArray) = levels[level];
  });
}

cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t mipmappedArray) {
  return api([&](Call &call) {
    call.refuseDuringCapture();
    if (!mipmappedArray)
      return;
    call.synchronizeDevice();
    freeLevels(call.context, call.context.mipmaps[mipmappedArray]);
    call.context.mipmaps.remove(mipmappedArray);
  });
}
