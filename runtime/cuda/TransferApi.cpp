// The cudaMemcpy and cudaMemset families, but for the functions that are only for arrays.

#include "runtime/cuda/Transfers.h"
#include "support/Ranges.h"

using namespace vx::cuda;

namespace {

cudaError_t copy(const Pitched &to, const Pitched &from, const cudaExtent &bytes,
                 cudaMemcpyKind kind, Asynchrony asynchrony) {
  return api(
      [&](Call &call) { submit(call, makeCopy(call.context, to, from, bytes, kind), asynchrony); });
}

cudaError_t copyBetweenPeers(void *to, int toDevice, const void *from, int fromDevice, size_t count,
                             Asynchrony asynchrony) {
  return api([&](Call &call) {
    requireDevice(toDevice);
    requireDevice(fromDevice);
    submitBetweenPeers(
        call, makeCopy(call.context, {to}, {from}, {count, 1, 1}, cudaMemcpyDeviceToDevice),
        asynchrony);
  });
}

cudaError_t copyBox(const cudaMemcpy3DParms *params, Asynchrony asynchrony) {
  return api(
      [&](Call &call) { submit(call, makeCopy(call.context, required(params)), asynchrony); });
}

/// A symbol names a variable of the current context, also if the stream is of another.
Context &currentContext(Call &call) { return *call.contexts.activate(call.current()); }

cudaError_t copyToSymbol(const void *symbol, const void *from, size_t count, size_t offset,
                         cudaMemcpyKind kind, Asynchrony asynchrony) {
  return api([&](Call &call) {
    const Pitched to =
        inSymbol(currentContext(call), symbol, count, offset, kind, cudaMemcpyHostToDevice);
    submit(call, makeCopy(call.context, to, {from}, {count, 1, 1}, kind), asynchrony);
  });
}

cudaError_t copyFromSymbol(void *to, const void *symbol, size_t count, size_t offset,
                           cudaMemcpyKind kind, Asynchrony asynchrony) {
  return api([&](Call &call) {
    const Pitched from =
        inSymbol(currentContext(call), symbol, count, offset, kind, cudaMemcpyDeviceToHost);
    submit(call, makeCopy(call.context, {to}, from, {count, 1, 1}, kind), asynchrony);
  });
}

cudaError_t fill(const Pitched &to, const cudaExtent &bytes, int value, Asynchrony asynchrony) {
  return api(
      [&](Call &call) { submit(call, makeFill(call.context, to, bytes, value), asynchrony); });
}

Pitched boxAt(const cudaPitchedPtr &memory) {
  return {memory.ptr, memory.pitch, vx::cappedProduct(memory.pitch, memory.ysize)};
}

} // namespace

cudaError_t cudaMemcpy(void *dst, const void *src, size_t count, cudaMemcpyKind kind) {
  return copy({dst}, {src}, {count, 1, 1}, kind, kPlainCall);
}

cudaError_t cudaMemcpyAsync(void *dst, const void *src, size_t count, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return copy({dst}, {src}, {count, 1, 1}, kind, stream);
}

cudaError_t cudaMemcpyPeer(void *dst, int dstDevice, const void *src, int srcDevice, size_t count) {
  return copyBetweenPeers(dst, dstDevice, src, srcDevice, count, kPlainCall);
}

cudaError_t cudaMemcpyPeerAsync(void *dst, int dstDevice, const void *src, int srcDevice,
                                size_t count, cudaStream_t stream) {
  return copyBetweenPeers(dst, dstDevice, src, srcDevice, count, stream);
}

cudaError_t cudaMemcpy2D(void *dst, size_t dpitch, const void *src, size_t spitch, size_t width,
                         size_t height, cudaMemcpyKind kind) {
  return copy({dst, dpitch}, {src, spitch}, {width, height, 1}, kind, kPlainCall);
}

cudaError_t cudaMemcpy2DAsync(void *dst, size_t dpitch, const void *src, size_t spitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  return copy({dst, dpitch}, {src, spitch}, {width, height, 1}, kind, stream);
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms *params) { return copyBox(params, kPlainCall); }

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms *params, cudaStream_t stream) {
  return copyBox(params, stream);
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *src, size_t count, size_t offset,
                               cudaMemcpyKind kind) {
  return copyToSymbol(symbol, src, count, offset, kind, kPlainCall);
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *src, size_t count,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  return copyToSymbol(symbol, src, count, offset, kind, stream);
}

cudaError_t cudaMemcpyFromSymbol(void *dst, const void *symbol, size_t count, size_t offset,
                                 cudaMemcpyKind kind) {
  return copyFromSymbol(dst, symbol, count, offset, kind, kPlainCall);
}

cudaError_t cudaMemcpyFromSymbolAsync(void *dst, const void *symbol, size_t count, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  return copyFromSymbol(dst, symbol, count, offset, kind, stream);
}

cudaError_t cudaMemset(void *devPtr, int value, size_t count) {
  return fill({devPtr}, {count, 1, 1}, value, kPlainCall);
}

cudaError_t cudaMemsetAsync(void *devPtr, int value, size_t count, cudaStream_t stream) {
  return fill({devPtr}, {count, 1, 1}, value, stream);
}

cudaError_t cudaMemset2D(void *devPtr, size_t pitch, int value, size_t width, size_t height) {
  return fill({devPtr, pitch}, {width, height, 1}, value, kPlainCall);
}

cudaError_t cudaMemset2DAsync(void *devPtr, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
  return fill({devPtr, pitch}, {width, height, 1}, value, stream);
}

cudaError_t cudaMemset3D(cudaPitchedPtr pitchedDevPtr, int value, cudaExtent extent) {
  return fill(boxAt(pitchedDevPtr), extent, value, kPlainCall);
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr pitchedDevPtr, int value, cudaExtent extent,
                              cudaStream_t stream) {
  return fill(boxAt(pitchedDevPtr), extent, value, stream);
}
