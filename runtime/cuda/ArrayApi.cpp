// Making CUDA arrays, and the copies that are only for them.

#include "runtime/cuda/Transfers.h"
#include "support/Ranges.h"

using namespace vx::cuda;

namespace {

constexpr size_t kCubeFaces = 6;

void checkExtent(const cudaDeviceProp &device, const cudaExtent &extent, unsigned flags) {
  requireOnly(flags, cudaArrayLayered | cudaArraySurfaceLoadStore | cudaArrayCubemap |
                         cudaArrayTextureGather);
  const bool isLayered = flags & cudaArrayLayered;
  require(extent.width > 0);
  require(isLayered ? extent.depth > 0 : extent.depth == 0 || extent.height > 0);
  if (flags & cudaArrayCubemap) {
    require(extent.width == extent.height);
    require(isLayered ? extent.depth % kCubeFaces == 0 : extent.depth == kCubeFaces);
  }

  const int flatLimits[] = {device.maxTexture2D[0], device.maxTexture2D[1], 0};
  const int *limits = flatLimits;
  if (extent.depth > 0)
    limits = flags & (cudaArrayLayered | cudaArrayCubemap) ? device.maxTexture2DLayered
                                                           : device.maxTexture3D;
  require(std::cmp_less_equal(extent.width, limits[0]) &&
          std::cmp_less_equal(extent.height, limits[1]) &&
          std::cmp_less_equal(extent.depth, limits[2]));
}

enum class Shape {
  Rectangle,
  Run ///< Bytes that go on from the end of one row to the next.
};

/// A part of an array, from a byte of a row.
struct ArrayPart {
  cudaArray_const_t array;
  size_t byte;
  size_t row;
  Shape shape = Shape::Rectangle;
};

Pitched resolve(Context &context, const ArrayPart &part, const cudaExtent &bytes) {
  const cudaArray &array = context.anyArray(part.array);
  const cudaPos origin{part.byte, part.row, 0};
  if (part.shape == Shape::Rectangle)
    return inArray(array, origin, bytes);
  // The end of the array's allocation bounds the run.
  return {inArray(array, origin, {1, 1, 1}).pointer};
}

void checkPitch(const Pitched &memory, const cudaExtent &bytes) {
  require(bytes.height <= 1 || memory.rowPitch >= bytes.width, cudaErrorInvalidPitchValue);
}

cudaError_t copyTo(const ArrayPart &to, const Pitched &from, const cudaExtent &bytes,
                   cudaMemcpyKind kind, Asynchrony asynchrony) {
  return api([&](Call &call) {
    checkPitch(from, bytes);
    submit(call, makeCopy(call.context, resolve(call.context, to, bytes), from, bytes, kind),
           asynchrony);
  });
}

cudaError_t copyFrom(const Pitched &to, const ArrayPart &from, const cudaExtent &bytes,
                     cudaMemcpyKind kind, Asynchrony asynchrony) {
  return api([&](Call &call) {
    checkPitch(to, bytes);
    submit(call, makeCopy(call.context, to, resolve(call.context, from, bytes), bytes, kind),
           asynchrony);
  });
}

cudaError_t copyBetween(const ArrayPart &to, const ArrayPart &from, const cudaExtent &bytes,
                        cudaMemcpyKind kind) {
  return api([&](Call &call) {
    // A GPU copies a run through memory that it allocates.
    if (to.shape == Shape::Run)
      call.refuseDuringCapture();
    require(to.array || to.shape == Shape::Run);
    Context &context = call.context;
    submit(
        call,
        makeCopy(context, resolve(context, to, bytes), resolve(context, from, bytes), bytes, kind),
        kPlainCall);
  });
}

} // namespace

size_t vx::cuda::elementBytes(const cudaChannelFormatDesc &format) {
  const int bits = format.x;
  const bool hasOne = format.y == 0 && format.z == 0 && format.w == 0;
  const bool hasTwo = format.y == bits && format.z == 0 && format.w == 0;
  const bool hasFour = format.y == bits && format.z == bits && format.w == bits;
  requireUpTo(format.f, cudaChannelFormatKindFloat, cudaErrorInvalidChannelDescriptor);
  const bool hasValidBits =
      bits == 16 || bits == 32 || (bits == 8 && format.f != cudaChannelFormatKindFloat);
  require(hasValidBits && (hasOne || hasTwo || hasFour), cudaErrorInvalidChannelDescriptor);
  return (format.x + format.y + format.z + format.w) / CHAR_BIT;
}

cudaArray_t vx::cuda::createArray(Context &context, const cudaChannelFormatDesc &format,
                                  const cudaExtent &extent, unsigned flags) {
  cudaArray made{nullptr, format, extent, flags, elementBytes(format)};
  checkExtent(context.properties, extent, flags);
  const size_t size = made.rowBytes() * made.rows() * made.slices();
  made.data = context.allocations.create(size, MemoryKind::Internal).pointer();
  return context.arrays.add(made);
}

void vx::cuda::destroyArray(Context &context, cudaArray_t array) {
  context.allocations.remove(context.arrays[array].data);
  context.arrays.remove(array);
}

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                            cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

cudaError_t cudaMalloc3DArray(cudaArray_t *array, const cudaChannelFormatDesc *desc,
                              cudaExtent extent, unsigned flags) {
  return api([&](Call &call) {
    call.refuseDuringCapture();
    require(array && desc);
    *array = createArray(call.context, *desc, extent, flags);
  });
}

cudaError_t cudaMallocArray(cudaArray_t *array, const cudaChannelFormatDesc *desc, size_t width,
                            size_t height, unsigned flags) {
  return cudaMalloc3DArray(array, desc, {width, height, 0}, flags);
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  return api([&](Call &call) {
    call.refuseDuringCapture();
    if (!array)
      return;
    call.synchronizeDevice();
    // A level goes with its mipmapped array.
    if (!call.context.arrays[array].isLevel)
      destroyArray(call.context, array);
  });
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc *desc, cudaExtent *extent, unsigned *flags,
                             cudaArray_t array) {
  return api([&](Call &call) {
    const cudaArray &known = call.context.arrays[array];
    reportIfAsked(desc, known.format);
    reportIfAsked(extent, known.extent);
    reportIfAsked(flags, known.flags);
  });
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc *desc, cudaArray_const_t array) {
  return api([&](Call &call) { required(desc) = call.context.arrays[array].format; });
}

cudaError_t cudaMemcpyToArray(cudaArray_t dst, size_t wOffset, size_t hOffset, const void *src,
                              size_t count, cudaMemcpyKind kind) {
  return copyTo({dst, wOffset, hOffset, Shape::Run}, {src}, {count, 1, 1}, kind, kPlainCall);
}

cudaError_t cudaMemcpyToArrayAsync(cudaArray_t dst, size_t wOffset, size_t hOffset, const void *src,
                                   size_t count, cudaMemcpyKind kind, cudaStream_t stream) {
  return copyTo({dst, wOffset, hOffset, Shape::Run}, {src}, {count, 1, 1}, kind, stream);
}

cudaError_t cudaMemcpyFromArray(void *dst, cudaArray_const_t src, size_t wOffset, size_t hOffset,
                                size_t count, cudaMemcpyKind kind) {
  return copyFrom({dst}, {src, wOffset, hOffset, Shape::Run}, {count, 1, 1}, kind, kPlainCall);
}

cudaError_t cudaMemcpyFromArrayAsync(void *dst, cudaArray_const_t src, size_t wOffset,
                                     size_t hOffset, size_t count, cudaMemcpyKind kind,
                                     cudaStream_t stream) {
  return copyFrom({dst}, {src, wOffset, hOffset, Shape::Run}, {count, 1, 1}, kind, stream);
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t dst, size_t wOffset, size_t hOffset, const void *src,
                                size_t spitch, size_t width, size_t height, cudaMemcpyKind kind) {
  return copyTo({dst, wOffset, hOffset}, {src, spitch}, {width, height, 1}, kind, kPlainCall);
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t dst, size_t wOffset, size_t hOffset,
                                     const void *src, size_t spitch, size_t width, size_t height,
                                     cudaMemcpyKind kind, cudaStream_t stream) {
  return copyTo({dst, wOffset, hOffset}, {src, spitch}, {width, height, 1}, kind, stream);
}

cudaError_t cudaMemcpy2DFromArray(void *dst, size_t dpitch, cudaArray_const_t src, size_t wOffset,
                                  size_t hOffset, size_t width, size_t height,
                                  cudaMemcpyKind kind) {
  return copyFrom({dst, dpitch}, {src, wOffset, hOffset}, {width, height, 1}, kind, kPlainCall);
}

cudaError_t cudaMemcpy2DFromArrayAsync(void *dst, size_t dpitch, cudaArray_const_t src,
                                       size_t wOffset, size_t hOffset, size_t width, size_t height,
                                       cudaMemcpyKind kind, cudaStream_t stream) {
  return copyFrom({dst, dpitch}, {src, wOffset, hOffset}, {width, height, 1}, kind, stream);
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t dst, size_t wOffsetDst, size_t hOffsetDst,
                                     cudaArray_const_t src, size_t wOffsetSrc, size_t hOffsetSrc,
                                     size_t width, size_t height, cudaMemcpyKind kind) {
  return copyBetween({dst, wOffsetDst, hOffsetDst}, {src, wOffsetSrc, hOffsetSrc},
                     {width, height, 1}, kind);
}

cudaError_t cudaMemcpyArrayToArray(cudaArray_t dst, size_t wOffsetDst, size_t hOffsetDst,
                                   cudaArray_const_t src, size_t wOffsetSrc, size_t hOffsetSrc,
                                   size_t count, cudaMemcpyKind kind) {
  return copyBetween({dst, wOffsetDst, hOffsetDst, Shape::Run},
                     {src, wOffsetSrc, hOffsetSrc, Shape::Run}, {count, 1, 1}, kind);
}

cudaError_t cudaDeviceGetTexture1DLinearMaxWidth(size_t *elements,
                                                 const cudaChannelFormatDesc *desc, int device) {
  return bareApi([&](BareCall &call) {
    require(elements != nullptr);
    elementBytes(required(desc));
    *elements = call.contexts.device(device).properties.maxTexture1DLinear;
  });
}
