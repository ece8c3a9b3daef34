// Allocation, copies and fills in kernels. A copy or a fill is a launch of one of the two kernels
// here, so it is ordered, checked and profiled like any other child.

#include "runtime/device/children/Children.h"

using namespace vx;
using namespace vx::device;

extern "C" {
void *malloc(size_t bytes);
void free(void *pointer);
void *memcpy(void *to, const void *from, size_t bytes);
void *memset(void *to, int value, size_t bytes);
}

namespace {

/// What a thread moves at a time.
constexpr uint64_t kPieceBytes = 64;
constexpr uint64_t kBlockThreads = 128;
constexpr uint64_t kMostBlocks = 64;

struct Side {
  char *start;
  uint64_t rowPitch;
  uint64_t slicePitch;
};

struct Transfer {
  Side target;
  Side source;
  cudaExtent extent;
  int value;

  uint64_t piecesInRow() const { return alignUp(extent.width, kPieceBytes) / kPieceBytes; }
  uint64_t pieces() const { return piecesInRow() * extent.height * extent.depth; }
};

template <class Move> VX_INLINE void forOwnPieces(const Transfer &transfer, Move move) {
  const uint64_t first = __vx_csr(Csr::BlockIdX) * kBlockThreads + __vx_csr(Csr::ThreadIdX);
  const uint64_t stride = __vx_csr(Csr::GridDimX) * kBlockThreads;
  for (uint64_t piece = first; piece < transfer.pieces(); piece += stride) {
    const uint64_t x = piece % transfer.piecesInRow() * kPieceBytes;
    const uint64_t y = piece / transfer.piecesInRow() % transfer.extent.height;
    const uint64_t z = piece / transfer.piecesInRow() / transfer.extent.height;
    const auto placeIn = [&](const Side &side) {
      return side.start + z * side.slicePitch + y * side.rowPitch + x;
    };
    move(placeIn(transfer.target), placeIn(transfer.source),
         min(kPieceBytes, transfer.extent.width - x));
  }
}

Side sideOf(const cudaPitchedPtr &memory, const cudaPos &origin = {}) {
  const uint64_t slicePitch = memory.pitch * memory.ysize;
  return {static_cast<char *>(memory.ptr) + origin.z * slicePitch + origin.y * memory.pitch +
              origin.x,
          memory.pitch, slicePitch};
}

template <class Kernel>
cudaError_t launch(Kernel *kernel, const Transfer &transfer, cudaStream_t stream) {
  if (transfer.pieces() == 0)
    return cudaSuccess;
  if (!transfer.target.start)
    return fail(cudaErrorInvalidValue);
  void *buffer = __vx_cudaGetParameterBuffer(alignof(Transfer), sizeof(Transfer));
  if (!buffer)
    return __vx_cudaPeekAtLastError();
  *static_cast<Transfer *>(buffer) = transfer;
  const uint64_t blocks = alignUp(transfer.pieces(), kBlockThreads) / kBlockThreads;
  return __vx_cudaLaunchDevice(reinterpret_cast<void *>(kernel), buffer, min(blocks, kMostBlocks),
                               kBlockThreads, 0, stream);
}

} // namespace

extern "C" {

[[clang::nvptx_kernel]] void __vx_memcpy_kernel(Transfer transfer) {
  forOwnPieces(transfer, [](char *to, const char *from, size_t bytes) { memcpy(to, from, bytes); });
}

[[clang::nvptx_kernel]] void __vx_memset_kernel(Transfer transfer) {
  forOwnPieces(transfer,
               [&](char *to, const char *, size_t bytes) { memset(to, transfer.value, bytes); });
}

[[gnu::noinline]] cudaError_t __vx_cudaMemcpy3DAsync(const cudaMemcpy3DParms *params,
                                                     cudaStream_t stream) {
  if (!params || params->srcArray || params->dstArray || !params->srcPtr.ptr)
    return fail(cudaErrorInvalidValue);
  if (params->kind != cudaMemcpyDeviceToDevice && params->kind != cudaMemcpyDefault)
    return fail(cudaErrorInvalidMemcpyDirection);
  if (params->extent.width > min(params->dstPtr.pitch, params->srcPtr.pitch))
    return fail(cudaErrorInvalidPitchValue);
  const Side target = sideOf(params->dstPtr, params->dstPos);
  const Side source = sideOf(params->srcPtr, params->srcPos);
  return launch(__vx_memcpy_kernel, {target, source, params->extent, 0}, stream);
}

cudaError_t __vx_cudaMemcpy2DAsync(void *dst, size_t dpitch, const void *src, size_t spitch,
                                   size_t width, size_t height, cudaMemcpyKind kind,
                                   cudaStream_t stream) {
  cudaMemcpy3DParms params{};
  params.srcPtr = {const_cast<void *>(src), spitch, width, height};
  params.dstPtr = {dst, dpitch, width, height};
  params.extent = {width, height, 1};
  params.kind = kind;
  return __vx_cudaMemcpy3DAsync(&params, stream);
}

cudaError_t __vx_cudaMemcpyAsync(void *dst, const void *src, size_t count, cudaMemcpyKind kind,
                                 cudaStream_t stream) {
  return __vx_cudaMemcpy2DAsync(dst, count, src, count, count, 1, kind, stream);
}

[[gnu::noinline]] cudaError_t __vx_cudaMemset3DAsync(cudaPitchedPtr memory, int value,
                                                     cudaExtent extent, cudaStream_t stream) {
  if (extent.width > memory.pitch)
    return fail(cudaErrorInvalidValue);
  return launch(__vx_memset_kernel, {sideOf(memory), sideOf(memory), extent, value}, stream);
}

cudaError_t __vx_cudaMemset2DAsync(void *devPtr, size_t pitch, int value, size_t width,
                                   size_t height, cudaStream_t stream) {
  return __vx_cudaMemset3DAsync({devPtr, pitch, width, height}, value, {width, height, 1}, stream);
}

cudaError_t __vx_cudaMemsetAsync(void *devPtr, int value, size_t count, cudaStream_t stream) {
  return __vx_cudaMemset2DAsync(devPtr, count, value, count, 1, stream);
}

cudaError_t __vx_cudaMalloc(void **devPtr, size_t size) {
  if (!devPtr || size == 0)
    return fail(cudaErrorInvalidValue);
  *devPtr = malloc(size);
  return *devPtr ? cudaSuccess : fail(cudaErrorMemoryAllocation);
}

cudaError_t __vx_cudaFree(void *devPtr) {
  free(devPtr);
  return cudaSuccess;
}
}
