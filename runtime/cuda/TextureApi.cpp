// Texture and surface objects. Each is the address of a Descriptor in device memory.

#include "runtime/cuda/Pointers.h"
#include "runtime/device/texture/Descriptor.h"
#include "support/Ranges.h"

#include <bit>
#include <cmath>
#include <span>

using namespace vx::cuda;
using vx::texture::AddressMode;
using vx::texture::ChannelKind;
using vx::texture::Descriptor;
using vx::texture::kWholeLevel;

namespace {

/// Any resource, as rows of elements.
struct Storage {
  void *data;
  cudaChannelFormatDesc format;
  cudaExtent extent;
  size_t rowPitch;
  bool isCube = false;
  size_t firstLayer = 0;
};

Storage storageOf(const cudaArray &array) {
  return {array.data,
          array.format,
          {array.extent.width, array.rows(), array.slices()},
          array.rowBytes(),
          (array.flags & cudaArrayCubemap) != 0};
}

/// The formats of views come in threes, for one, two and four channels.
cudaChannelFormatDesc formatOf(const cudaResourceViewDesc &view) {
  constexpr std::pair<int, cudaChannelFormatKind> kChannels[] = {
      {8, cudaChannelFormatKindUnsigned},  {8, cudaChannelFormatKindSigned},
      {16, cudaChannelFormatKindUnsigned}, {16, cudaChannelFormatKindSigned},
      {32, cudaChannelFormatKindUnsigned}, {32, cudaChannelFormatKindSigned},
      {16, cudaChannelFormatKindFloat},    {32, cudaChannelFormatKindFloat}};
  requireUpTo(view.format, cudaResViewFormatUnsignedBlockCompressed7);
  require(view.format <= cudaResViewFormatFloat4, cudaErrorNotSupported);
  const auto [row, column] = std::div(view.format - cudaResViewFormatUnsignedChar1, 3);
  const auto [bits, kind] = kChannels[row];
  return {bits, column > 0 ? bits : 0, column > 1 ? bits : 0, column > 1 ? bits : 0, kind};
}

Storage storageOf(const cudaArray &array, const cudaResourceViewDesc *view) {
  Storage storage = storageOf(array);
  if (view && numberOf(view->format) != cudaResViewFormatNone) {
    storage.format = formatOf(*view);
    require(elementBytes(storage.format) == array.elementBytes);
  }
  if (view && array.flags & cudaArrayLayered) {
    require(view->firstLayer <= view->lastLayer && view->lastLayer < array.slices());
    storage.firstLayer = view->firstLayer;
    storage.extent.depth = view->lastLayer - view->firstLayer + 1;
  }
  return storage;
}

/// Those of an array or a mipmapped array that a view leaves.
std::span<const cudaArray_t> levelsIn(std::span<const cudaArray_t> levels,
                                      const cudaResourceViewDesc *view) {
  if (!view)
    return levels;
  const cudaExtent &extent = levels.front()->extent;
  require(view->width == extent.width && view->height == extent.height &&
          view->depth == extent.depth);
  require(view->firstMipmapLevel <= view->lastMipmapLevel && view->lastMipmapLevel < levels.size());
  return levels.subspan(view->firstMipmapLevel, view->lastMipmapLevel - view->firstMipmapLevel + 1);
}

Storage storageOf(Context &context, const cudaResourceDesc &resource,
                  const cudaResourceViewDesc *view = nullptr) {
  const cudaDeviceProp &device = context.properties;
  if (resource.resType == cudaResourceTypeArray) {
    cudaArray_t array = &context.arrays[resource.res.array.array];
    return storageOf(*levelsIn({&array, 1}, view).front(), view);
  }
  require(!view);
  if (resource.resType == cudaResourceTypeLinear) {
    const auto &[data, format, size] = resource.res.linear;
    const size_t width = size / elementBytes(format);
    require(std::cmp_less_equal(width, device.maxTexture1DLinear));
    return {data, format, {width, 1, 1}, size};
  }
  require(resource.resType == cudaResourceTypePitch2D);
  const auto &[data, format, width, height, pitch] = resource.res.pitch2D;
  require(std::cmp_less_equal(width, device.maxTexture2DLinear[0]) &&
          std::cmp_less_equal(height, device.maxTexture2DLinear[1]));
  require(pitch % device.texturePitchAlignment == 0 && pitch >= width * elementBytes(format));
  return {data, format, {width, height, 1}, pitch};
}

Descriptor describe(Context &context, const Storage &storage) {
  const auto [width, height, depth] = storage.extent;
  const size_t bytes = elementBytes(storage.format);
  require(width > 0 && height > 0);
  require(context.allocations.find(storage.data) || isMapped(context.device, storage.data));
  require(addressOf(storage.data) % context.properties.textureAlignment == 0);

  Descriptor descriptor{};
  descriptor.rowPitch = storage.rowPitch;
  descriptor.slicePitch = vx::cappedProduct(storage.rowPitch, height);
  descriptor.data = addressOf(storage.data) + storage.firstLayer * descriptor.slicePitch;
  descriptor.axes[0].size = width;
  descriptor.axes[1].size = height;
  descriptor.axes[2].size = depth;
  descriptor.kind = static_cast<ChannelKind>(storage.format.f);
  descriptor.channelBytes = storage.format.x / CHAR_BIT;
  descriptor.channels = bytes / descriptor.channelBytes;
  return descriptor;
}

/// The border has the precision of the texture's format, and loses the rest toward zero.
uint32_t borderChannel(const Descriptor &texture, float color) {
  constexpr uint32_t kBitsOfHalf = 0xFFFFE000;
  const auto bits = std::bit_cast<uint32_t>(color);
  if (texture.kind == ChannelKind::Float)
    return texture.channelBytes == 2 ? bits & kBitsOfHalf : bits;
  const bool isSigned = texture.kind == ChannelKind::Signed;
  if (!texture.readsNormalized) {
    // An integer border is the low bits of the colour, unconverted.
    const int unused = 32 - CHAR_BIT * texture.channelBytes;
    return isSigned ? static_cast<int32_t>(bits << unused) >> unused : bits << unused >> unused;
  }
  const int largest = (1 << (CHAR_BIT * texture.channelBytes - isSigned)) - 1;
  const double inRange = std::fmin(std::fmax(color, isSigned ? -1 : 0), 1);
  return static_cast<int32_t>(inRange * largest);
}

void addSampling(Descriptor &texture, const cudaTextureDesc &sampling, bool isCube) {
  requireUpTo(sampling.filterMode, cudaFilterModeLinear);
  requireUpTo(sampling.readMode, cudaReadModeNormalizedFloat);
  require(!sampling.sRGB && !sampling.seamlessCubemap, cudaErrorNotSupported);
  const bool isInteger = texture.kind != ChannelKind::Float;
  texture.readsNormalized = isInteger && sampling.readMode == cudaReadModeNormalizedFloat;
  texture.isLinear = sampling.filterMode == cudaFilterModeLinear;
  texture.hasNormalizedCoordinates = sampling.normalizedCoords || isCube;
  require(!texture.readsNormalized || texture.channelBytes < 4, cudaErrorInvalidNormSetting);
  require(!texture.isLinear || !isInteger || texture.readsNormalized,
          cudaErrorInvalidFilterSetting);

  for (int axis = 0; axis < 3; ++axis) {
    requireUpTo(sampling.addressMode[axis], cudaAddressModeBorder);
    const auto mode = static_cast<AddressMode>(sampling.addressMode[axis]);
    // Only normalised coordinates repeat.
    const bool isHonoured = texture.hasNormalizedCoordinates || mode == AddressMode::Border;
    texture.axes[axis].mode = isHonoured ? mode : AddressMode::Clamp;
  }
  for (int channel = 0; channel < 4; ++channel)
    texture.border[channel] = borderChannel(texture, sampling.borderColor[channel]);
}

/// In the fixed point of Descriptor::Mipmap. NaN counts as 0.
int32_t fixedLevel(float level, float least, float greatest) {
  return std::floor(std::clamp(std::isnan(level) ? 0 : level, least, greatest) * kWholeLevel);
}

std::vector<Descriptor> describeLevels(Context &context, const cudaMipmappedArray &array,
                                       cudaTextureDesc sampling, const cudaResourceViewDesc *view) {
  requireUpTo(sampling.mipmapFilterMode, cudaFilterModeLinear);
  sampling.normalizedCoords = true;
  std::vector<Descriptor> descriptors(1);
  const std::span<const cudaArray_t> levels = levelsIn(array.levels, view);
  for (cudaArray_t level : levels) {
    const Storage storage = storageOf(*level, view);
    addSampling(descriptors.emplace_back(describe(context, storage)), sampling, storage.isCube);
  }

  constexpr float kLargestBias = 32;
  const auto last = static_cast<float>(levels.size() - 1);
  const int32_t greatest = fixedLevel(sampling.maxMipmapLevelClamp, 0, last);
  const Descriptor::Mipmap mipmap{
      .isPresent = true,
      .blends = sampling.mipmapFilterMode == cudaFilterModeLinear,
      .bias = fixedLevel(sampling.mipmapLevelBias, -kLargestBias, kLargestBias),
      .least = std::min(fixedLevel(sampling.minMipmapLevelClamp, 0, last), greatest),
      .greatest = greatest};
  // A lookup without a level reads only one, which keeps it fast.
  require(!mipmap.blends || mipmap.least % kWholeLevel == 0, cudaErrorNotSupported);
  Descriptor &head = descriptors[0] =
      descriptors[1 + (mipmap.least + kWholeLevel / 2) / kWholeLevel];
  require(!mipmap.blends || head.kind == ChannelKind::Float || head.readsNormalized,
          cudaErrorInvalidFilterSetting);
  head.mipmap = mipmap;
  return descriptors;
}

unsigned long long publish(Context &context, const std::vector<Descriptor> &descriptors,
                           const TextureObject &object) {
  const size_t size = descriptors.size() * sizeof(Descriptor);
  const Allocation &memory = context.allocations.create(size, MemoryKind::Internal);
  context.allocations.write(memory.pointer(), descriptors.data(), size);
  context.textures[memory.address] = object;
  return memory.address;
}

const TextureObject &objectOf(Call &call, unsigned long long handle, bool isSurface) {
  const auto found = call.context.textures.find(handle);
  require(found != call.context.textures.end() && found->second.isSurface == isSurface);
  return found->second;
}

cudaError_t destroy(unsigned long long handle, bool isSurface) {
  return api([&](Call &call) {
    call.refuseDuringCapture();
    if (handle == 0)
      return;
    objectOf(call, handle, isSurface);
    destroyTextureObject(call.context, handle);
  });
}

} // namespace

cudaTextureObject_t vx::cuda::createTextureObject(Context &context,
                                                  const cudaResourceDesc &resource,
                                                  const cudaTextureDesc &desc,
                                                  const cudaResourceViewDesc *view) {
  const TextureObject object{resource, desc, false, view ? std::optional(*view) : std::nullopt};
  if (resource.resType == cudaResourceTypeMipmappedArray) {
    const cudaMipmappedArray &array = context.mipmaps[resource.res.mipmap.mipmap];
    return publish(context, describeLevels(context, array, desc, view), object);
  }
  const Storage storage = storageOf(context, resource, view);
  Descriptor descriptor = describe(context, storage);
  cudaTextureDesc sampling = desc;
  if (resource.resType == cudaResourceTypeLinear)
    sampling.filterMode = cudaFilterModePoint;
  addSampling(descriptor, sampling, storage.isCube);
  return publish(context, {descriptor}, object);
}

cudaSurfaceObject_t vx::cuda::createSurfaceObject(Context &context,
                                                  const cudaResourceDesc &resource) {
  require(resource.resType == cudaResourceTypeArray);
  return publish(context, {describe(context, storageOf(context, resource))}, {resource, {}, true});
}

void vx::cuda::destroyTextureObject(Context &context, unsigned long long handle) {
  void *descriptor = reinterpret_cast<void *>(handle);
  // Programs do destroy an object straight after the launch that uses it.
  context.streams.holdForWorkInFlight(required(context.allocations.find(descriptor)).buffer);
  context.textures.erase(handle);
  context.allocations.remove(descriptor);
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t *texture, const cudaResourceDesc *resource,
                                    const cudaTextureDesc *desc, const cudaResourceViewDesc *view) {
  return api([&](Call &call) {
    call.refuseDuringCapture();
    require(texture && resource && desc);
    *texture = createTextureObject(call.context, *resource, *desc, view);
  });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) {
  return destroy(texture, false);
}

cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc *resource,
                                             cudaTextureObject_t texture) {
  return api([&](Call &call) { required(resource) = objectOf(call, texture, false).resource; });
}

cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc *desc, cudaTextureObject_t texture) {
  return api([&](Call &call) { required(desc) = objectOf(call, texture, false).sampling; });
}

cudaError_t cudaGetTextureObjectResourceViewDesc(cudaResourceViewDesc *view,
                                                 cudaTextureObject_t texture) {
  return api([&](Call &call) {
    const std::optional<cudaResourceViewDesc> &known = objectOf(call, texture, false).view;
    required(view) = required(known ? &*known : nullptr);
  });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t *surface,
                                    const cudaResourceDesc *resource) {
  return api([&](Call &call) {
    call.refuseDuringCapture();
    require(surface && resource);
    *surface = createSurfaceObject(call.context, *resource);
  });
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface) { return destroy(surface, true); }

cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc *resource,
                                             cudaSurfaceObject_t surface) {
  return api([&](Call &call) { required(resource) = objectOf(call, surface, true).resource; });
}
