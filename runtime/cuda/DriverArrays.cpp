// The driver API's arrays, textures and surfaces, which are the runtime API's.

#include "runtime/cuda/Driver.h"

using namespace vx::cuda;

namespace {

void succeed(cudaError_t error) { require(error == cudaSuccess, error); }

cudaMipmappedArray_t runtimeMipmap(CUmipmappedArray array) {
  return reinterpret_cast<cudaMipmappedArray_t>(array);
}

constexpr std::pair<int, std::pair<int, cudaChannelFormatKind>> kFormats[] = {
    {CU_AD_FORMAT_UNSIGNED_INT8, {8, cudaChannelFormatKindUnsigned}},
    {CU_AD_FORMAT_UNSIGNED_INT16, {16, cudaChannelFormatKindUnsigned}},
    {CU_AD_FORMAT_UNSIGNED_INT32, {32, cudaChannelFormatKindUnsigned}},
    {CU_AD_FORMAT_SIGNED_INT8, {8, cudaChannelFormatKindSigned}},
    {CU_AD_FORMAT_SIGNED_INT16, {16, cudaChannelFormatKindSigned}},
    {CU_AD_FORMAT_SIGNED_INT32, {32, cudaChannelFormatKindSigned}},
    {CU_AD_FORMAT_HALF, {16, cudaChannelFormatKindFloat}},
    {CU_AD_FORMAT_FLOAT, {32, cudaChannelFormatKindFloat}}};

cudaResourceDesc runtimeResource(const CUDA_RESOURCE_DESC &from) {
  cudaResourceDesc to{convertEnum<cudaResourceType>(from.resType), {}, 0};
  if (from.resType == CU_RESOURCE_TYPE_ARRAY) {
    to.res.array.array = runtimeArray(from.res.array.hArray);
  } else if (from.resType == CU_RESOURCE_TYPE_MIPMAPPED_ARRAY) {
    to.res.mipmap.mipmap = runtimeMipmap(from.res.mipmap.hMipmappedArray);
  } else if (from.resType == CU_RESOURCE_TYPE_LINEAR) {
    const auto &[data, elementFormat, channels, size] = from.res.linear;
    to.res.linear = {pointerTo(data), channelFormat(elementFormat, channels), size};
  } else {
    const auto &[data, elementFormat, channels, width, height, pitch] = from.res.pitch2D;
    to.res.pitch2D = {pointerTo(data), channelFormat(elementFormat, channels), width, height,
                      pitch};
  }
  return to;
}

cudaTextureDesc runtimeSampling(const CUDA_TEXTURE_DESC &from,
                                const cudaChannelFormatDesc &format) {
  requireOnly(from.flags, CU_TRSF_READ_AS_INTEGER | CU_TRSF_NORMALIZED_COORDINATES |
                              CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION);
  cudaTextureDesc to{};
  std::ranges::transform(from.addressMode, to.addressMode,
                         convertEnum<cudaTextureAddressMode, CUaddress_mode>);
  std::ranges::copy(from.borderColor, to.borderColor);
  to.filterMode = convertEnum<cudaTextureFilterMode>(from.filterMode);
  to.normalizedCoords = (from.flags & CU_TRSF_NORMALIZED_COORDINATES) != 0;
  to.disableTrilinearOptimization = (from.flags & CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION) != 0;
  to.maxAnisotropy = from.maxAnisotropy;
  to.mipmapFilterMode = convertEnum<cudaTextureFilterMode>(from.mipmapFilterMode);
  to.mipmapLevelBias = from.mipmapLevelBias;
  to.minMipmapLevelClamp = from.minMipmapLevelClamp;
  to.maxMipmapLevelClamp = from.maxMipmapLevelClamp;
  const bool isWideInteger = format.x == 32 && format.f != cudaChannelFormatKindFloat;
  const bool isNormalized = !(from.flags & CU_TRSF_READ_AS_INTEGER) && !isWideInteger;
  to.readMode = isNormalized ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
  return to;
}

cudaChannelFormatDesc formatOf(const cudaResourceDesc &resource) {
  if (resource.resType == cudaResourceTypeLinear)
    return resource.res.linear.desc;
  if (resource.resType == cudaResourceTypePitch2D)
    return resource.res.pitch2D.desc;
  cudaArray_t array = resource.res.array.array;
  if (resource.resType == cudaResourceTypeMipmappedArray)
    succeed(cudaGetMipmappedArrayLevel(&array, resource.res.mipmap.mipmap, 0));
  cudaChannelFormatDesc format{};
  succeed(cudaGetChannelDesc(&format, array));
  return format;
}

/// The format of a channel, and their number.
std::pair<CUarray_format, unsigned> driverFormat(const cudaChannelFormatDesc &format) {
  const auto *row = std::ranges::find(kFormats, std::pair(format.x, format.f),
                                      [](const auto &candidate) { return candidate.second; });
  return {static_cast<CUarray_format>(row->first),
          (format.x + format.y + format.z + format.w) / format.x};
}

CUDA_RESOURCE_DESC driverResource(const cudaResourceDesc &from) {
  CUDA_RESOURCE_DESC to{convertEnum<CUresourcetype>(from.resType), {}, 0};
  if (from.resType == cudaResourceTypeArray) {
    to.res.array.hArray = reinterpret_cast<CUarray>(from.res.array.array);
  } else if (from.resType == cudaResourceTypeMipmappedArray) {
    to.res.mipmap.hMipmappedArray = reinterpret_cast<CUmipmappedArray>(from.res.mipmap.mipmap);
  } else if (from.resType == cudaResourceTypeLinear) {
    const auto &[data, format, size] = from.res.linear;
    const auto [elementFormat, channels] = driverFormat(format);
    to.res.linear = {addressOf(data), elementFormat, channels, size};
  } else {
    const auto &[data, format, width, height, pitch] = from.res.pitch2D;
    const auto [elementFormat, channels] = driverFormat(format);
    to.res.pitch2D = {addressOf(data), elementFormat, channels, width, height, pitch};
  }
  return to;
}

CUDA_TEXTURE_DESC driverSampling(const cudaTextureDesc &from) {
  CUDA_TEXTURE_DESC to{};
  std::ranges::transform(from.addressMode, to.addressMode,
                         convertEnum<CUaddress_mode, cudaTextureAddressMode>);
  std::ranges::copy(from.borderColor, to.borderColor);
  to.filterMode = convertEnum<CUfilter_mode>(from.filterMode);
  to.flags = (from.readMode == cudaReadModeElementType ? CU_TRSF_READ_AS_INTEGER : 0) |
             (from.normalizedCoords ? CU_TRSF_NORMALIZED_COORDINATES : 0) |
             (from.disableTrilinearOptimization ? CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION : 0);
  to.maxAnisotropy = from.maxAnisotropy;
  to.mipmapFilterMode = convertEnum<CUfilter_mode>(from.mipmapFilterMode);
  to.mipmapLevelBias = from.mipmapLevelBias;
  to.minMipmapLevelClamp = from.minMipmapLevelClamp;
  to.maxMipmapLevelClamp = from.maxMipmapLevelClamp;
  return to;
}

CUDA_ARRAY3D_DESCRIPTOR describe(CUarray array) {
  cudaChannelFormatDesc format{};
  cudaExtent extent{};
  unsigned flags = 0;
  succeed(cudaArrayGetInfo(&format, &extent, &flags, runtimeArray(array)));
  const auto [elementFormat, channels] = driverFormat(format);
  return {extent.width, extent.height, extent.depth, elementFormat, channels, flags};
}

/// A driver function whose body throws its errors.
template <class Body> CUresult throwingCall(Body body) {
  return driverApi([&] {
    body();
    return cudaSuccess;
  });
}

template <class GetResource>
CUresult reportResource(CUDA_RESOURCE_DESC *resource, GetResource get, unsigned long long object) {
  return throwingCall([&] {
    cudaResourceDesc known{};
    succeed(get(&known, object));
    required(resource) = driverResource(known);
  });
}

} // namespace

cudaChannelFormatDesc vx::cuda::channelFormat(CUarray_format format, unsigned channels) {
  const auto [bits, kind] = lookUp(kFormats, numberOf(format));
  require(channels == 1 || channels == 2 || channels == 4);
  return {bits, channels > 1 ? bits : 0, channels > 2 ? bits : 0, channels > 2 ? bits : 0, kind};
}

CUresult cuArrayCreate(CUarray *array, const CUDA_ARRAY_DESCRIPTOR *descriptor) {
  if (!descriptor)
    return cuArray3DCreate(array, nullptr);
  const auto &[width, height, elementFormat, channels] = *descriptor;
  const CUDA_ARRAY3D_DESCRIPTOR flat{width, height, 0, elementFormat, channels, 0};
  return cuArray3DCreate(array, &flat);
}

CUresult cuArray3DCreate(CUarray *array, const CUDA_ARRAY3D_DESCRIPTOR *descriptor) {
  return throwingCall([&] {
    const auto &[width, height, depth, elementFormat, channels, flags] = required(descriptor);
    const cudaChannelFormatDesc format = channelFormat(elementFormat, channels);
    require(array != nullptr);
    cudaArray_t made = nullptr;
    succeed(cudaMalloc3DArray(&made, &format, {width, height, depth}, flags));
    *array = reinterpret_cast<CUarray>(made);
  });
}

CUresult cuArrayGetDescriptor(CUDA_ARRAY_DESCRIPTOR *descriptor, CUarray array) {
  return throwingCall([&] {
    const CUDA_ARRAY3D_DESCRIPTOR known = describe(array);
    required(descriptor) = {known.Width, known.Height, known.Format, known.NumChannels};
  });
}

CUresult cuArray3DGetDescriptor(CUDA_ARRAY3D_DESCRIPTOR *descriptor, CUarray array) {
  return throwingCall([&] { required(descriptor) = describe(array); });
}

CUresult cuArrayDestroy(CUarray array) {
  return array ? forward(cudaFreeArray, array) : CUDA_ERROR_INVALID_HANDLE;
}

CUresult cuMipmappedArrayCreate(CUmipmappedArray *array, const CUDA_ARRAY3D_DESCRIPTOR *descriptor,
                                unsigned levels) {
  return throwingCall([&] {
    const auto &[width, height, depth, elementFormat, channels, flags] = required(descriptor);
    const cudaChannelFormatDesc format = channelFormat(elementFormat, channels);
    require(array != nullptr);
    cudaMipmappedArray_t made = nullptr;
    succeed(cudaMallocMipmappedArray(&made, &format, {width, height, depth}, levels, flags));
    *array = reinterpret_cast<CUmipmappedArray>(made);
  });
}

CUresult cuMipmappedArrayGetLevel(CUarray *level, CUmipmappedArray array, unsigned index) {
  return throwingCall([&] {
    cudaArray_t found = nullptr;
    succeed(cudaGetMipmappedArrayLevel(&found, runtimeMipmap(array), index));
    required(level) = reinterpret_cast<CUarray>(found);
  });
}

CUresult cuMipmappedArrayDestroy(CUmipmappedArray array) {
  return array ? forward(cudaFreeMipmappedArray, array) : CUDA_ERROR_INVALID_HANDLE;
}

CUresult cuTexObjectCreate(CUtexObject *texture, const CUDA_RESOURCE_DESC *resource,
                           const CUDA_TEXTURE_DESC *sampling, const CUDA_RESOURCE_VIEW_DESC *view) {
  return driverApi([&] {
    const cudaResourceDesc storage = runtimeResource(required(resource));
    const cudaTextureDesc reading = runtimeSampling(required(sampling), formatOf(storage));
    return cudaCreateTextureObject(texture, &storage, &reading,
                                   alike<const cudaResourceViewDesc *>(view));
  });
}

CUresult cuTexObjectGetResourceDesc(CUDA_RESOURCE_DESC *resource, CUtexObject texture) {
  return reportResource(resource, cudaGetTextureObjectResourceDesc, texture);
}

CUresult cuTexObjectGetTextureDesc(CUDA_TEXTURE_DESC *sampling, CUtexObject texture) {
  return throwingCall([&] {
    cudaTextureDesc known{};
    succeed(cudaGetTextureObjectTextureDesc(&known, texture));
    required(sampling) = driverSampling(known);
  });
}

CUresult cuTexObjectGetResourceViewDesc(CUDA_RESOURCE_VIEW_DESC *view, CUtexObject texture) {
  return forward(cudaGetTextureObjectResourceViewDesc, view, texture);
}

CUresult cuTexObjectDestroy(CUtexObject texture) {
  return forward(cudaDestroyTextureObject, texture);
}

CUresult cuSurfObjectCreate(CUsurfObject *surface, const CUDA_RESOURCE_DESC *resource) {
  return driverApi([&] {
    const cudaResourceDesc storage = runtimeResource(required(resource));
    return cudaCreateSurfaceObject(surface, &storage);
  });
}

CUresult cuSurfObjectGetResourceDesc(CUDA_RESOURCE_DESC *resource, CUsurfObject surface) {
  return reportResource(resource, cudaGetSurfaceObjectResourceDesc, surface);
}

CUresult cuSurfObjectDestroy(CUsurfObject surface) {
  return forward(cudaDestroySurfaceObject, surface);
}
