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
    submitBetweenPeers(call, makeCopy(call.context, plain), asynchrony);
  });
}

CUresult copyBetweenContexts(CUdeviceptr to, CUcontext toContext, CUdeviceptr from,
                             CUcontext fromContext, size_t bytes, Asynchrony asynchrony) {
  return driverCall([&](Call &call) {
    call.contexts.checkIfGiven(toContext);
    call.contexts.checkIfGiven(fromContext);
    submitBetweenPeers(call,
                       makeCopy(call.context, {pointerTo(to)}, {pointerTo(from)}, {bytes, 1, 1},
                                cudaMemcpyDeviceToDevice),
                       asynchrony);
  });
}

void requirePair(int one, int other) {
  requireDevice(one);
  requireDevice(other);
  require(one != other, cudaErrorInvalidDevice);
}

/// Host and devices share one memory, in which every atomic of up to 64 bits works.
void reportAtomics(unsigned *capabilities, const cudaAtomicOperation *operations, unsigned count) {
  require(capabilities && operations && count > 0);
  for (unsigned index = 0; index < count; ++index) {
    requireUpTo(operations[index], cudaAtomicOperationFloatMax);
    capabilities[index] = cudaAtomicCapabilitySigned | cudaAtomicCapabilityUnsigned |
                          cudaAtomicCapabilityReduction | cudaAtomicCapabilityScalar32 |
                          cudaAtomicCapabilityScalar64;
  }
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
    call.refuseDuringCapture();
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
                                              {cudaDevP2PAttrCudaArrayAccessSupported, 1},
                                              {cudaDevP2PAttrOnlyPartialNativeAtomicSupported, 0}};
  return bareApi([&](BareCall &) {
    require(value != nullptr);
    requirePair(srcDevice, dstDevice);
    *value = lookUp(kAnswers, numberOf(attr));
  });
}

cudaError_t cudaDeviceGetP2PAtomicCapabilities(unsigned *capabilities,
                                               const cudaAtomicOperation *operations,
                                               unsigned count, int srcDevice, int dstDevice) {
  return bareApi([&](BareCall &) {
    reportAtomics(capabilities, operations, count);
    requirePair(srcDevice, dstDevice);
  });
}

cudaError_t cudaDeviceGetHostAtomicCapabilities(unsigned *capabilities,
                                                const cudaAtomicOperation *operations,
                                                unsigned count, int device) {
  return bareApi([&](BareCall &) {
    requireDevice(device);
    reportAtomics(capabilities, operations, count);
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
  return forwardWithoutContext(cudaDeviceGetP2PAttribute, value, attribute, source, destination);
}

CUresult cuDeviceGetP2PAtomicCapabilities(unsigned *capabilities,
                                          const CUatomicOperation *operations, unsigned count,
                                          CUdevice source, CUdevice destination) {
  return forwardWithoutContext(cudaDeviceGetP2PAtomicCapabilities, capabilities, operations, count,
                               source, destination);
}

CUresult cuDeviceGetHostAtomicCapabilities(unsigned *capabilities,
                                           const CUatomicOperation *operations, unsigned count,
                                           CUdevice device) {
  return forwardWithoutContext(cudaDeviceGetHostAtomicCapabilities, capabilities, operations, count,
                               device);
}

CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned flags) {
  return driverCall([&](Call &call) {
    require(flags == 0);
    call.contexts.enablePeerAccess(call.context, *call.contexts.activate(call.contexts.find(peer)));
  });
}

CUresult cuCtxDisablePeerAccess(CUcontext peer) {
  return driverCall([&](Call &call) {
    call.refuseDuringCapture();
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
