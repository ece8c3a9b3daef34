// The driver API's memory, copies and fills.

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

/// One side of a copy.
struct CopySide {
  CUmemorytype type;
  const void *host;
  CUdeviceptr device;
  CUarray array;
  size_t pitch;
  cudaPos origin;
  size_t rows = 0; ///< Of a slice.
};

Pitched resolve(Context &context, const CopySide &side, const cudaExtent &bytes) {
  require(numberOf(side.type) >= CU_MEMORYTYPE_HOST);
  requireUpTo(side.type, CU_MEMORYTYPE_UNIFIED);
  require(side.type != CU_MEMORYTYPE_ARRAY || side.array);
  if (side.type == CU_MEMORYTYPE_ARRAY)
    return inArray(context.anyArray(runtimeArray(side.array)), side.origin, bytes);
  const uint64_t base = side.type == CU_MEMORYTYPE_HOST ? addressOf(side.host) : side.device;
  const size_t slicePitch = vx::cappedProduct(side.pitch, side.rows);
  const auto [x, y, z] = side.origin;
  const void *first = pointerTo(base + vx::pitchedOffset(x, y, z, side.pitch, slicePitch));
  require(base != 0 && (side.type != CU_MEMORYTYPE_DEVICE || context.allocations.find(first) ||
                        isMapped(context.device, first)));
  return {first, side.pitch, slicePitch};
}

CUresult copyBox(const CopySide &to, const CopySide &from, const cudaExtent &bytes,
                 Asynchrony asynchrony) {
  return driverCall([&](Call &call) {
    Context &context = call.context;
    submit(call,
           makeCopy(context, resolve(context, to, bytes), resolve(context, from, bytes), bytes,
                    cudaMemcpyDefault),
           asynchrony);
  });
}

CUresult copyRows(const CUDA_MEMCPY2D *copy, Asynchrony asynchrony) {
  if (!copy)
    return CUDA_ERROR_INVALID_VALUE;
  const CopySide to{copy->dstMemoryType, copy->dstHost,  copy->dstDevice,
                    copy->dstArray,      copy->dstPitch, {copy->dstXInBytes, copy->dstY, 0}};
  const CopySide from{copy->srcMemoryType, copy->srcHost,  copy->srcDevice,
                      copy->srcArray,      copy->srcPitch, {copy->srcXInBytes, copy->srcY, 0}};
  return copyBox(to, from, {copy->WidthInBytes, copy->Height, 1}, asynchrony);
}

CUresult copySlices(const CUDA_MEMCPY3D *copy, Asynchrony asynchrony) {
  return driverCall(
      [&](Call &call) { submit(call, makeCopy(call.context, required(copy)), asynchrony); });
}

/// For both structures of that shape.
template <class Box> Copy makeBox(Context &context, const Box &copy) {
  require(copy.srcLOD == 0 && copy.dstLOD == 0);
  const cudaExtent bytes{copy.WidthInBytes, copy.Height, copy.Depth};
  const CopySide to{copy.dstMemoryType, copy.dstHost,  copy.dstDevice,
                    copy.dstArray,      copy.dstPitch, {copy.dstXInBytes, copy.dstY, copy.dstZ},
                    copy.dstHeight};
  const CopySide from{copy.srcMemoryType, copy.srcHost,  copy.srcDevice,
                      copy.srcArray,      copy.srcPitch, {copy.srcXInBytes, copy.srcY, copy.srcZ},
                      copy.srcHeight};
  return makeCopy(context, resolve(context, to, bytes), resolve(context, from, bytes), bytes,
                  cudaMemcpyDefault);
}

CUresult copyBetweenPeers(const CUDA_MEMCPY3D_PEER *copy, Asynchrony asynchrony) {
  return driverCall([&](Call &call) {
    submitBetweenPeers(call, makeBox(call.context, required(copy)), asynchrony);
  });
}

CopySide sideAt(const void *host) { return {CU_MEMORYTYPE_HOST, host, 0, nullptr, 0, {}}; }
CopySide sideAt(CUdeviceptr device) {
  return {CU_MEMORYTYPE_DEVICE, nullptr, device, nullptr, 0, {}};
}
CopySide sideAt(CUarray array, size_t offset) {
  return {CU_MEMORYTYPE_ARRAY, nullptr, 0, array, 0, {offset, 0, 0}};
}

template <class T>
CUresult fillRows(CUdeviceptr to, size_t pitch, T value, size_t width, size_t height,
                  Asynchrony asynchrony) {
  return driverCall([&](Call &call) {
    require(height <= 1 || pitch % sizeof value == 0);
    const cudaExtent bytes{vx::cappedProduct(width, sizeof value), height, 1};
    submit(call, makeFill(call.context, {pointerTo(to), pitch}, bytes, value, sizeof value),
           asynchrony);
  });
}

template <class T> CUresult fill(CUdeviceptr to, T value, size_t count, Asynchrony asynchrony) {
  return fillRows(to, 0, value, count, 1, asynchrony);
}

} // namespace

Copy vx::cuda::makeCopy(Context &context, const CUDA_MEMCPY3D &copy) {
  return makeBox(context, copy);
}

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

CUresult cuMemFree(CUdeviceptr address) { return forward(cudaFree, address); }

CUresult cuMemAllocAsync(CUdeviceptr *address, size_t bytes, CUstream stream) {
  return allocateAt(address, bytes,
                    [&](void **pointer) { return cudaMallocAsync(pointer, bytes, stream); });
}

CUresult cuMemFreeAsync(CUdeviceptr address, CUstream stream) {
  return forward(cudaFreeAsync, address, stream);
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

CUresult cuMemHostGetFlags(unsigned *flags, void *pointer) {
  return forward(cudaHostGetFlags, flags, pointer);
}

CUresult cuMemcpy(CUdeviceptr dst, CUdeviceptr src, size_t bytes) {
  return forward(cudaMemcpy, dst, src, bytes, cudaMemcpyDefault);
}

CUresult cuMemcpyAsync(CUdeviceptr dst, CUdeviceptr src, size_t bytes, CUstream stream) {
  return forward(cudaMemcpyAsync, dst, src, bytes, cudaMemcpyDefault, stream);
}

CUresult cuMemcpyHtoD(CUdeviceptr dst, const void *src, size_t bytes) {
  return forward(cudaMemcpy, dst, src, bytes, cudaMemcpyHostToDevice);
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr dst, const void *src, size_t bytes, CUstream stream) {
  return forward(cudaMemcpyAsync, dst, src, bytes, cudaMemcpyHostToDevice, stream);
}

CUresult cuMemcpyDtoH(void *dst, CUdeviceptr src, size_t bytes) {
  return forward(cudaMemcpy, dst, src, bytes, cudaMemcpyDeviceToHost);
}

CUresult cuMemcpyDtoHAsync(void *dst, CUdeviceptr src, size_t bytes, CUstream stream) {
  return forward(cudaMemcpyAsync, dst, src, bytes, cudaMemcpyDeviceToHost, stream);
}

CUresult cuMemcpyDtoD(CUdeviceptr dst, CUdeviceptr src, size_t bytes) {
  return forward(cudaMemcpy, dst, src, bytes, cudaMemcpyDeviceToDevice);
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr dst, CUdeviceptr src, size_t bytes, CUstream stream) {
  return forward(cudaMemcpyAsync, dst, src, bytes, cudaMemcpyDeviceToDevice, stream);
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

CUresult cuMemcpy2DUnaligned(const CUDA_MEMCPY2D *copy) { return copyRows(copy, kPlainCall); }

CUresult cuMemcpy3D(const CUDA_MEMCPY3D *copy) { return copySlices(copy, kPlainCall); }

CUresult cuMemcpy3DAsync(const CUDA_MEMCPY3D *copy, CUstream stream) {
  return copySlices(copy, stream);
}

CUresult cuMemcpy3DPeer(const CUDA_MEMCPY3D_PEER *copy) {
  return copyBetweenPeers(copy, kPlainCall);
}

CUresult cuMemcpy3DPeerAsync(const CUDA_MEMCPY3D_PEER *copy, CUstream stream) {
  return copyBetweenPeers(copy, stream);
}

CUresult cuMemcpyHtoA(CUarray dst, size_t dstOffset, const void *src, size_t bytes) {
  return copyBox(sideAt(dst, dstOffset), sideAt(src), {bytes, 1, 1}, kPlainCall);
}

CUresult cuMemcpyHtoAAsync(CUarray dst, size_t dstOffset, const void *src, size_t bytes,
                           CUstream stream) {
  return copyBox(sideAt(dst, dstOffset), sideAt(src), {bytes, 1, 1}, stream);
}

CUresult cuMemcpyAtoH(void *dst, CUarray src, size_t srcOffset, size_t bytes) {
  return copyBox(sideAt(dst), sideAt(src, srcOffset), {bytes, 1, 1}, kPlainCall);
}

CUresult cuMemcpyAtoHAsync(void *dst, CUarray src, size_t srcOffset, size_t bytes,
                           CUstream stream) {
  return copyBox(sideAt(dst), sideAt(src, srcOffset), {bytes, 1, 1}, stream);
}

CUresult cuMemcpyDtoA(CUarray dst, size_t dstOffset, CUdeviceptr src, size_t bytes) {
  return copyBox(sideAt(dst, dstOffset), sideAt(src), {bytes, 1, 1}, kPlainCall);
}

CUresult cuMemcpyAtoD(CUdeviceptr dst, CUarray src, size_t srcOffset, size_t bytes) {
  return copyBox(sideAt(dst), sideAt(src, srcOffset), {bytes, 1, 1}, kPlainCall);
}

CUresult cuMemcpyAtoA(CUarray dst, size_t dstOffset, CUarray src, size_t srcOffset, size_t bytes) {
  return copyBox(sideAt(dst, dstOffset), sideAt(src, srcOffset), {bytes, 1, 1}, kPlainCall);
}

CUresult cuMemsetD2D8(CUdeviceptr dst, size_t pitch, unsigned char value, size_t width,
                      size_t height) {
  return fillRows(dst, pitch, value, width, height, kPlainCall);
}

CUresult cuMemsetD2D8Async(CUdeviceptr dst, size_t pitch, unsigned char value, size_t width,
                           size_t height, CUstream stream) {
  return fillRows(dst, pitch, value, width, height, stream);
}

CUresult cuMemsetD2D16(CUdeviceptr dst, size_t pitch, unsigned short value, size_t width,
                       size_t height) {
  return fillRows(dst, pitch, value, width, height, kPlainCall);
}

CUresult cuMemsetD2D16Async(CUdeviceptr dst, size_t pitch, unsigned short value, size_t width,
                            size_t height, CUstream stream) {
  return fillRows(dst, pitch, value, width, height, stream);
}

CUresult cuMemsetD2D32(CUdeviceptr dst, size_t pitch, unsigned value, size_t width, size_t height) {
  return fillRows(dst, pitch, value, width, height, kPlainCall);
}

CUresult cuMemsetD2D32Async(CUdeviceptr dst, size_t pitch, unsigned value, size_t width,
                            size_t height, CUstream stream) {
  return fillRows(dst, pitch, value, width, height, stream);
}
