// Access and copies between devices, in both APIs. Every device can be the peer of every other.

#include "runtime/cuda/Driver.h"
#include "runtime/cuda/Transfers.h"

using namespace vx::cuda;

namespace {

cudaError_t copyBox(const cudaMemcpy3DPeerParms *params, Asynchrony asynchrony) {
  return api([&](Call &call) {
    const cudaMemcpy3DPeerParms &box = required(params);
    requireDevice(box.srcDevice);
    requireDevice(box.dstDevice);
    const cudaMemcpy3DParms plain{box.srcArray, box.srcPos, box.srcPtr, box.dstArray,
                                  box.dstPos,   box.dstPtr, box.extent, cudaMemcpyDeviceToDevice};
    submit(call, makeCopy(call.context, plain), asynchrony);
  });
}

CUresult copyBetweenContexts(CUdeviceptr to, CUcontext toContext, CUdeviceptr from,
                             CUcontext fromContext, size_t bytes, Asynchrony asynchrony) {
  return driverCall([&](Call &call) {
    call.contexts.find(toContext);
    call.contexts.find(fromContext);
    submit(call,
           makeCopy(call.context, {pointerTo(to)}, {pointerTo(from)}, {bytes, 1, 1},
                    cudaMemcpyDeviceToDevice),
           asynchrony);
  });
}

} // namespace

cudaError_t cudaDeviceCanAccessPeer(int *canAccessPeer, int device, int peerDevice) {
  return bareApi([&](BareCall &) {
    requireDevice(device);
    requireDevice(peerDevice);
    required(canAccessPeer) = device != peerDevice;
  });
}

cudaError_t cudaDeviceEnablePeerAccess(int peerDevice, unsigned flags) {
  return api([&](Call &call) {
    require(flags == 0);
    call.contexts.enablePeerAccess(call.context, call.contextOn(peerDevice));
  });
}

cudaError_t cudaDeviceDisablePeerAccess(int peerDevice) {
  return api([&](Call &call) {
    // Kernels that were launched before may still use it.
    call.synchronizeDevice();
    call.contexts.disablePeerAccess(call.context, call.contexts.primary(peerDevice).context.get());
  });
}

cudaError_t cudaDeviceGetP2PAttribute(int *value, cudaDeviceP2PAttr attr, int srcDevice,
                                      int dstDevice) {
  constexpr std::pair<int, int> kAnswers[] = {{cudaDevP2PAttrPerformanceRank, 0},
                                              {cudaDevP2PAttrAccessSupported, 1},
                                              {cudaDevP2PAttrNativeAtomicSupported, 1},
                                              {cudaDevP2PAttrCudaArrayAccessSupported, 1}};
  return bareApi([&](BareCall &) {
    requireDevice(srcDevice);
    requireDevice(dstDevice);
    require(srcDevice != dstDevice, cudaErrorInvalidDevice);
    required(value) = lookUp(kAnswers, numberOf(attr));
  });
}

cudaError_t cudaMemcpy3DPeer(const cudaMemcpy3DPeerParms *params) {
  return copyBox(params, kPlainCall);
}

cudaError_t cudaMemcpy3DPeerAsync(const cudaMemcpy3DPeerParms *params, cudaStream_t stream) {
  return copyBox(params, stream);
}

CUresult cuDeviceCanAccessPeer(int *canAccessPeer, CUdevice device, CUdevice peer) {
  return forwardWithoutContext(cudaDeviceCanAccessPeer, canAccessPeer, device, peer);
}

CUresult cuDeviceGetP2PAttribute(int *value, CUdevice_P2PAttribute attribute, CUdevice source,
                                 CUdevice destination) {
  return forwardWithoutContext(cudaDeviceGetP2PAttribute, value,
                               convertEnum<cudaDeviceP2PAttr>(attribute), source, destination);
}

CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned flags) {
  return driverCall([&](Call &call) {
    require(flags == 0);
    call.contexts.enablePeerAccess(call.context, *call.contexts.activate(call.contexts.find(peer)));
  });
}

CUresult cuCtxDisablePeerAccess(CUcontext peer) {
  return driverCall([&](Call &call) {
    call.synchronizeDevice();
    call.contexts.disablePeerAccess(call.context, call.contexts.find(peer).context.get());
  });
}

CUresult cuMemcpyPeer(CUdeviceptr dst, CUcontext dstContext, CUdeviceptr src, CUcontext srcContext,
                      size_t bytes) {
  return copyBetweenContexts(dst, dstContext, src, srcContext, bytes, kPlainCall);
}

CUresult cuMemcpyPeerAsync(CUdeviceptr dst, CUcontext dstContext, CUdeviceptr src,
                           CUcontext srcContext, size_t bytes, CUstream stream) {
  return copyBetweenContexts(dst, dstContext, src, srcContext, bytes, stream);
}
