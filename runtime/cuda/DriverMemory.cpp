// The driver API's memory, copies, arrays and textures.

#include "runtime/cuda/Driver.h"
#include "runtime/cuda/Pointers.h"
#include "runtime/cuda/Transfers.h"
#include "support/Ranges.h"

using namespace vx::cuda;

namespace {

/// `allocate` is given a void **. Unlike the runtime API, this one refuses a size of 0.
template <class Allocate>
CUresult allocateAt(CUdeviceptr *address, size_t bytes, Allocate allocate) {
  return driverApi([&] {
    require(address && bytes > 0);
    void *pointer = nullptr;
    const cudaError_t error = allocate(&pointer);
    *address = addressOf(pointer);
    return error;
  });
}

cudaArray_t runtimeArray(CUarray array) { return reinterpret_cast<cudaArray_t>(array); }

/// One side of a CUDA_MEMCPY2D.
struct CopySide {
  CUmemorytype type;
  const void *host;
  CUdeviceptr device;
  CUarray array;
  size_t pitch;
  cudaPos origin;
};

Pitched resolve(Context &context, const CopySide &side, const cudaExtent &bytes) {
  require(numberOf(side.type) >= CU_MEMORYTYPE_HOST);
  requireUpTo(side.type, CU_MEMORYTYPE_UNIFIED);
  if (side.type == CU_MEMORYTYPE_ARRAY)
    return inArray(context.arrays[runtimeArray(side.array)], side.origin, bytes);
  const uint64_t base = side.type == CU_MEMORYTYPE_HOST ? addressOf(side.host) : side.device;
  const void *first =
      pointerTo(base + vx::pitchedOffset(side.origin.x, side.origin.y, 0, side.pitch, 0));
  require(base != 0 && (side.type != CU_MEMORYTYPE_DEVICE || context.allocations.find(first) ||
                        isMapped(context.device, first)));
  return {first, side.pitch};
}

CUresult copyRows(const CUDA_MEMCPY2D *params, Asynchrony asynchrony) {
  return driverCall([&](Call &call) {
    const CUDA_MEMCPY2D &copy = required(params);
    const cudaExtent bytes{copy.WidthInBytes, copy.Height, 1};
    const CopySide to{copy.dstMemoryType, copy.dstHost,  copy.dstDevice,
                      copy.dstArray,      copy.dstPitch, {copy.dstXInBytes, copy.dstY, 0}};
    const CopySide from{copy.srcMemoryType, copy.srcHost,  copy.srcDevice,
                        copy.srcArray,      copy.srcPitch, {copy.srcXInBytes, copy.srcY, 0}};
    Context &context = call.context;
    submit(call,
           makeCopy(context, resolve(context, to, bytes), resolve(context, from, bytes), bytes,
                    cudaMemcpyDefault),
           asynchrony);
  });
}

template <class T> CUresult fill(CUdeviceptr to, T value, size_t count, Asynchrony asynchrony) {
  return driverCall([&](Call &call) {
    const cudaExtent bytes{vx::cappedProduct(count, sizeof value), 1, 1};
    submit(call, makeFill(call.context, {pointerTo(to)}, bytes, value, sizeof value), asynchrony);
  });
}

cudaChannelFormatDesc channelFormat(CUarray_format format, unsigned channels) {
  constexpr std::pair<int, std::pair<int, cudaChannelFormatKind>> kFormats[] = {
      {CU_AD_FORMAT_UNSIGNED_INT8, {8, cudaChannelFormatKindUnsigned}},
      {CU_AD_FORMAT_UNSIGNED_INT16, {16, cudaChannelFormatKindUnsigned}},
      {CU_AD_FORMAT_UNSIGNED_INT32, {32, cudaChannelFormatKindUnsigned}},
      {CU_AD_FORMAT_SIGNED_INT8, {8, cudaChannelFormatKindSigned}},
      {CU_AD_FORMAT_SIGNED_INT16, {16, cudaChannelFormatKindSigned}},
      {CU_AD_FORMAT_SIGNED_INT32, {32, cudaChannelFormatKindSigned}},
      {CU_AD_FORMAT_HALF, {16, cudaChannelFormatKindFloat}},
      {CU_AD_FORMAT_FLOAT, {32, cudaChannelFormatKindFloat}}};
  const auto [bits, kind] = lookUp(kFormats, numberOf(format));
  require(channels == 1 || channels == 2 || channels == 4);
  return {bits, channels > 1 ? bits : 0, channels > 2 ? bits : 0, channels > 2 ? bits : 0, kind};
}

/// Also gives the format of the resource's elements.
cudaResourceDesc runtimeResource(const CUDA_RESOURCE_DESC &from, cudaChannelFormatDesc &format) {
  cudaResourceDesc to{convertEnum<cudaResourceType>(from.resType), {}};
  if (from.resType == CU_RESOURCE_TYPE_ARRAY) {
    to.res.array.array = runtimeArray(from.res.array.hArray);
    const cudaError_t error = cudaGetChannelDesc(&format, to.res.array.array);
    require(error == cudaSuccess, error);
  } else if (from.resType == CU_RESOURCE_TYPE_LINEAR) {
    const auto &[data, elementFormat, channels, size] = from.res.linear;
    format = channelFormat(elementFormat, channels);
    to.res.linear = {pointerTo(data), format, size};
  } else {
    const auto &[data, elementFormat, channels, width, height, pitch] = from.res.pitch2D;
    format = channelFormat(elementFormat, channels);
    to.res.pitch2D = {pointerTo(data), format, width, height, pitch};
  }
  return to;
}

cudaTextureDesc runtimeSampling(const CUDA_TEXTURE_DESC &from,
                                const cudaChannelFormatDesc &format) {
  requireOnly(from.flags, CU_TRSF_READ_AS_INTEGER | CU_TRSF_NORMALIZED_COORDINATES);
  cudaTextureDesc to{};
  std::ranges::transform(from.addressMode, to.addressMode,
                         convertEnum<cudaTextureAddressMode, CUaddress_mode>);
  std::ranges::copy(from.borderColor, to.borderColor);
  to.filterMode = convertEnum<cudaTextureFilterMode>(from.filterMode);
  to.normalizedCoords = (from.flags & CU_TRSF_NORMALIZED_COORDINATES) != 0;
  const bool isNormalized = !(from.flags & CU_TRSF_READ_AS_INTEGER) && format.x < 32;
  to.readMode = isNormalized ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
  return to;
}

} // namespace

CUresult cuMemGetInfo(size_t *freeBytes, size_t *totalBytes) {
  return forward(cudaMemGetInfo, freeBytes, totalBytes);
}

CUresult cuMemAlloc(CUdeviceptr *address, size_t bytes) {
  return allocateAt(address, bytes, [&](void **pointer) { return cudaMalloc(pointer, bytes); });
}

CUresult cuMemAllocPitch(CUdeviceptr *address, size_t *pitch, size_t widthInBytes, size_t height,
                         unsigned elementBytes) {
  return allocateAt(address, std::min(widthInBytes, height), [&](void **pointer) {
    require(elementBytes == 4 || elementBytes == 8 || elementBytes == 16);
    return cudaMallocPitch(pointer, pitch, widthInBytes, height);
  });
}

CUresult cuMemAllocManaged(CUdeviceptr *address, size_t bytes, unsigned flags) {
  return allocateAt(address, bytes,
                    [&](void **pointer) { return cudaMallocManaged(pointer, bytes, flags); });
}

CUresult cuMemFree(CUdeviceptr address) { return forward(cudaFree, pointerTo(address)); }

CUresult cuMemAllocAsync(CUdeviceptr *address, size_t bytes, CUstream stream) {
  return allocateAt(address, bytes,
                    [&](void **pointer) { return cudaMallocAsync(pointer, bytes, stream); });
}

CUresult cuMemFreeAsync(CUdeviceptr address, CUstream stream) {
  return forward(cudaFreeAsync, pointerTo(address), stream);
}

CUresult cuMemAllocHost(void **pointer, size_t bytes) {
  return forward(cudaMallocHost, pointer, bytes);
}

CUresult cuMemHostAlloc(void **pointer, size_t bytes, unsigned flags) {
  return forward(cudaHostAlloc, pointer, bytes, flags);
}

CUresult cuMemFreeHost(void *pointer) { return forward(cudaFreeHost, pointer); }

CUresult cuMemHostRegister(void *pointer, size_t bytes, unsigned flags) {
  return forward(cudaHostRegister, pointer, bytes, flags);
}

CUresult cuMemHostUnregister(void *pointer) { return forward(cudaHostUnregister, pointer); }

CUresult cuMemHostGetDevicePointer(CUdeviceptr *address, void *pointer, unsigned flags) {
  return allocateAt(address, 1,
                    [&](void **alias) { return cudaHostGetDevicePointer(alias, pointer, flags); });
}

CUresult cuMemcpy(CUdeviceptr dst, CUdeviceptr src, size_t bytes) {
  return forward(cudaMemcpy, pointerTo(dst), pointerTo(src), bytes, cudaMemcpyDefault);
}

CUresult cuMemcpyAsync(CUdeviceptr dst, CUdeviceptr src, size_t bytes, CUstream stream) {
  return forward(cudaMemcpyAsync, pointerTo(dst), pointerTo(src), bytes, cudaMemcpyDefault, stream);
}

CUresult cuMemcpyHtoD(CUdeviceptr dst, const void *src, size_t bytes) {
  return forward(cudaMemcpy, pointerTo(dst), src, bytes, cudaMemcpyHostToDevice);
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr dst, const void *src, size_t bytes, CUstream stream) {
  return forward(cudaMemcpyAsync, pointerTo(dst), src, bytes, cudaMemcpyHostToDevice, stream);
}

CUresult cuMemcpyDtoH(void *dst, CUdeviceptr src, size_t bytes) {
  return forward(cudaMemcpy, dst, pointerTo(src), bytes, cudaMemcpyDeviceToHost);
}

CUresult cuMemcpyDtoHAsync(void *dst, CUdeviceptr src, size_t bytes, CUstream stream) {
  return forward(cudaMemcpyAsync, dst, pointerTo(src), bytes, cudaMemcpyDeviceToHost, stream);
}

CUresult cuMemcpyDtoD(CUdeviceptr dst, CUdeviceptr src, size_t bytes) {
  return forward(cudaMemcpy, pointerTo(dst), pointerTo(src), bytes, cudaMemcpyDeviceToDevice);
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr dst, CUdeviceptr src, size_t bytes, CUstream stream) {
  return forward(cudaMemcpyAsync, pointerTo(dst), pointerTo(src), bytes, cudaMemcpyDeviceToDevice,
                 stream);
}

CUresult cuMemcpy2D(const CUDA_MEMCPY2D *copy) { return copyRows(copy, kPlainCall); }

CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D *copy, CUstream stream) {
  return copyRows(copy, stream);
}

CUresult cuMemsetD8(CUdeviceptr dst, unsigned char value, size_t count) {
  return fill(dst, value, count, kPlainCall);
}

CUresult cuMemsetD8Async(CUdeviceptr dst, unsigned char value, size_t count, CUstream stream) {
  return fill(dst, value, count, stream);
}

CUresult cuMemsetD16(CUdeviceptr dst, unsigned short value, size_t count) {
  return fill(dst, value, count, kPlainCall);
}

CUresult cuMemsetD16Async(CUdeviceptr dst, unsigned short value, size_t count, CUstream stream) {
  return fill(dst, value, count, stream);
}

CUresult cuMemsetD32(CUdeviceptr dst, unsigned value, size_t count) {
  return fill(dst, value, count, kPlainCall);
}

CUresult cuMemsetD32Async(CUdeviceptr dst, unsigned value, size_t count, CUstream stream) {
  return fill(dst, value, count, stream);
}

CUresult cuArrayCreate(CUarray *array, const CUDA_ARRAY_DESCRIPTOR *descriptor) {
  return driverApi([&] {
    const auto &[width, height, elementFormat, channels] = required(descriptor);
    const cudaChannelFormatDesc format = channelFormat(elementFormat, channels);
    require(array != nullptr);
    cudaArray_t made = nullptr;
    const cudaError_t error = cudaMallocArray(&made, &format, width, height);
    *array = reinterpret_cast<CUarray>(made);
    return error;
  });
}

CUresult cuArrayDestroy(CUarray array) { return forward(cudaFreeArray, runtimeArray(array)); }

CUresult cuTexObjectCreate(CUtexObject *texture, const CUDA_RESOURCE_DESC *resource,
                           const CUDA_TEXTURE_DESC *sampling, const CUDA_RESOURCE_VIEW_DESC *view) {
  return driverApi([&] {
    require(!view, cudaErrorNotSupported);
    cudaChannelFormatDesc format{};
    const cudaResourceDesc storage = runtimeResource(required(resource), format);
    const cudaTextureDesc reading = runtimeSampling(required(sampling), format);
    return cudaCreateTextureObject(texture, &storage, &reading, nullptr);
  });
}

CUresult cuTexObjectDestroy(CUtexObject texture) {
  return forward(cudaDestroyTextureObject, texture);
}
