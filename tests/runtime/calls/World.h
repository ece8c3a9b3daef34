// Valid arguments. Each object is made when a case first asks for it, and the world then also knows
// how to come by a destroyed one of that kind.
#pragma once

#include "Cuda12.h"

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <string>

const void *workStub();
const void *variableShadow();

inline constexpr size_t kBytes = 4096;
inline constexpr size_t kSide = 16;
inline constexpr size_t kPitch = kSide * sizeof(float);
inline constexpr size_t kUnit = 2 << 20;
inline constexpr cudaMemcpyKind kAnyWay = cudaMemcpyDefault;
inline constexpr const char *kModule = "kernels.fatbin";
inline char emptyKernel[] = ".version 7.0\n.target sm_80\n.address_size 64\n.entry k() { ret; }";
inline constexpr const char *kManagedModule = "managed.fatbin";

inline void doNothing(void *) {}
inline void ignoreStatus(cudaStream_t, cudaError_t, void *) {}
inline void ignoreLog(void *, cudaLogLevel, char *, size_t) {}
inline size_t noSharedBytes(int) { return 0; }

#define OBJECT(Type, name, create, destroy)                                                        \
  Type name() {                                                                                    \
    return object<Type>(                                                                           \
        #name, [&](Type &made) { create; },                                                        \
        [](World &w) {                                                                             \
          Type made = w.name();                                                                    \
          destroy;                                                                                 \
          return uint64_t(made);                                                                   \
        });                                                                                        \
  }

class World {
public:
  /// Null unless the value is one of the world's objects.
  using MakeStale = uint64_t (*)(World &);
  MakeStale staleFormOf(uint64_t value) { return staleForms[value]; }

  OBJECT(void *, device, cudaMalloc(&made, kBytes), cudaFree(made))
  OBJECT(void *, otherDevice, cudaMalloc(&made, kBytes), cudaFree(made))
  OBJECT(void *, managed, cudaMallocManaged(&made, kBytes), cudaFree(made))
  OBJECT(void *, pinned, cudaMallocHost(&made, kBytes), cudaFreeHost(made))
  OBJECT(void *, pooled, cudaMallocFromPoolAsync(&made, kBytes, pool(), stream()), cudaFree(made))
  OBJECT(cudaStream_t, stream, cudaStreamCreateWithFlags(&made, cudaStreamNonBlocking),
         cudaStreamDestroy(made))
  OBJECT(cudaStream_t, otherStream, cudaStreamCreateWithFlags(&made, cudaStreamNonBlocking),
         cudaStreamDestroy(made))
  OBJECT(cudaEvent_t, event, (cudaEventCreate(&made), cudaEventRecord(made, otherStream())),
         cudaEventDestroy(made))
  OBJECT(cudaEvent_t, sharedEvent,
         cudaEventCreateWithFlags(&made, cudaEventInterprocess | cudaEventDisableTiming),
         cudaEventDestroy(made))
  OBJECT(cudaMemPool_t, pool, cudaMemPoolCreate(&made, &poolProperties), cudaMemPoolDestroy(made))
  OBJECT(cudaArray_t, array,
         cudaMallocArray(&made, &format, kSide, kSide, cudaArraySurfaceLoadStore),
         cudaFreeArray(made))
  OBJECT(cudaArray_t, otherArray, cudaMallocArray(&made, &format, kSide, kSide),
         cudaFreeArray(made))
  OBJECT(cudaArray_t, row, cudaMallocArray(&made, &format, kSide), cudaFreeArray(made))
  OBJECT(cudaArray_t, otherRow, cudaMallocArray(&made, &format, kSide), cudaFreeArray(made))
  OBJECT(cudaMipmappedArray_t, mipmap, cudaMallocMipmappedArray(&made, &format, extent, 2),
         cudaFreeMipmappedArray(made))
  OBJECT(cudaTextureObject_t, texture, cudaCreateTextureObject(&made, resource(), &sampling, &view),
         cudaDestroyTextureObject(made))
  OBJECT(cudaSurfaceObject_t, surface, cudaCreateSurfaceObject(&made, resource()),
         cudaDestroySurfaceObject(made))
  OBJECT(cudaGraph_t, graph, cudaGraphCreate(&made, 0), cudaGraphDestroy(made))
  OBJECT(cudaGraph_t, otherGraph, cudaGraphCreate(&made, 0), cudaGraphDestroy(made))
  OBJECT(cudaUserObject_t, userObject,
         cudaUserObjectCreate(&made, host, doNothing, 1, cudaUserObjectNoDestructorSync),
         cudaUserObjectRelease(made))
  OBJECT(cudaLibrary_t, library,
         cudaLibraryLoadFromFile(&made, kModule, nullptr, nullptr, 0, nullptr, nullptr, 0),
         cudaLibraryUnload(made))
  OBJECT(cudaLibrary_t, managedLibrary,
         cudaLibraryLoadFromFile(&made, kManagedModule, nullptr, nullptr, 0, nullptr, nullptr, 0),
         cudaLibraryUnload(made))
  OBJECT(cudaKernel_t, kernel, cudaLibraryGetKernel(&made, library(), "work"),
         cudaLibraryUnload(w.library()))
  OBJECT(CUmodule, module, cuModuleLoad(&made, kModule), cuModuleUnload(made))
  OBJECT(CUlinkState, link, cuLinkCreate(0, nullptr, nullptr, &made), cuLinkDestroy(made))
  OBJECT(CUlinkState, filledLink,
         cuLinkAddData(made = link(), CU_JIT_INPUT_PTX, emptyKernel, sizeof emptyKernel, "a", 0,
                       nullptr, nullptr),
         cuLinkDestroy(made))
  OBJECT(CUfunction, function, cuModuleGetFunction(&made, module(), "work"),
         cuModuleUnload(w.module()))
  OBJECT(CUcontext, context, (cuCtxCreate_v4(&made, nullptr, 0, 0), cuCtxPopCurrent(&made)),
         cuCtxDestroy(made))
  OBJECT(CUdeviceptr, reserved, cuMemAddressReserve(&made, kUnit, 0, 0, 0),
         cuMemAddressFree(made, kUnit))
  OBJECT(CUmemGenericAllocationHandle, physical, cuMemCreate(&made, kUnit, &physicalProperties, 0),
         cuMemRelease(made))
  OBJECT(CUdeviceptr, mapped, cuMemMap(made = reserved(), kUnit, 0, physical(), 0),
         cuMemUnmap(made, kUnit))
  OBJECT(cudaLogsCallbackHandle, logCallback, cudaLogsRegisterCallback(ignoreLog, nullptr, &made),
         cudaLogsUnregisterCallback(made))
  OBJECT(cudaGraphNode_t, emptyNode, cudaGraphAddEmptyNode(&made, graph(), nullptr, 0),
         cudaGraphDestroy(w.graph()))
  OBJECT(cudaGraphNode_t, laterNode, cudaGraphAddEmptyNode(&made, graph(), one(emptyNode()), 1),
         cudaGraphDestroy(w.graph()))
  OBJECT(cudaGraphNode_t, kernelNode, cudaGraphAddKernelNode(&made, graph(), nullptr, 0, launch()),
         cudaGraphDestroy(w.graph()))
  OBJECT(cudaGraphNode_t, copyNode,
         cudaGraphAddMemcpyNode1D(&made, graph(), nullptr, 0, device(), otherDevice(), 4, kAnyWay),
         cudaGraphDestroy(w.graph()))
  OBJECT(cudaGraphNode_t, boxNode,
         cuGraphAddMemcpyNode(&made, graph(), nullptr, 0, driverBox<CUDA_MEMCPY3D>(),
                              currentContext()),
         cudaGraphDestroy(w.graph()))
  OBJECT(cudaGraphNode_t, fillNode, cudaGraphAddMemsetNode(&made, graph(), nullptr, 0, fill()),
         cudaGraphDestroy(w.graph()))
  OBJECT(cudaGraphNode_t, hostNode, cudaGraphAddHostNode(&made, graph(), nullptr, 0, &hostCall),
         cudaGraphDestroy(w.graph()))
  OBJECT(cudaGraphNode_t, childNode,
         cudaGraphAddChildGraphNode(&made, graph(), nullptr, 0, otherGraph()),
         cudaGraphDestroy(w.graph()))
  OBJECT(cudaGraphNode_t, recordNode,
         cudaGraphAddEventRecordNode(&made, graph(), nullptr, 0, event()),
         cudaGraphDestroy(w.graph()))
  OBJECT(cudaGraphNode_t, waitNode, cudaGraphAddEventWaitNode(&made, graph(), nullptr, 0, event()),
         cudaGraphDestroy(w.graph()))
  OBJECT(cudaGraphNode_t, allocationNode,
         cudaGraphAddMemAllocNode(&made, graph(), nullptr, 0, &allocation),
         cudaGraphDestroy(w.graph()))
  OBJECT(cudaGraphNode_t, freeNode,
         cudaGraphAddMemFreeNode(&made, graph(), one(allocationNode()), 1, graphMemory()),
         cudaGraphDestroy(w.graph()))
  OBJECT(cudaGraphNode_t, batchNode, cuGraphAddBatchMemOpNode(&made, graph(), nullptr, 0, batch()),
         cudaGraphDestroy(w.graph()))

  /// Of the graph, once it has the node.
  cudaGraphExec_t executable(cudaGraphNode_t) {
    return object<cudaGraphExec_t>(
        "executable", [&](cudaGraphExec_t &made) { cudaGraphInstantiate(&made, graph(), 0); },
        [](World &w) {
          cudaGraphExec_t made = w.executable(w.emptyNode());
          cudaGraphExecDestroy(made);
          return uint64_t(made);
        });
  }

  cudaGraph_t graphWith(cudaGraphNode_t) { return graph(); }
  cudaGraph_t cloneWith(cudaGraphNode_t);
  cudaGraph_t graphHolding(cudaUserObject_t object);
  void *exportable() { return poolDescriptor() >= 0 ? pooled() : nullptr; }
  void *graphMemory() { return allocationNode() ? allocation.dptr : nullptr; }
  cudaStream_t capturingStream();
  /// For a call that begins a capture, which must then be ended.
  cudaStream_t streamToCapture() {
    mayCapture = true;
    return stream();
  }
  void finishPreparing() {
    if (!mayCapture)
      cudaDeviceSynchronize();
  }
  /// Gives the status of the capture's end.
  int endCapture();
  CUcontext currentContext();
  CUdevice retainedDevice();
  void *registered();
  void *pageable();
  void *image();
  int poolDescriptor();
  int physicalDescriptor();

  /// The address of a copy that lasts.
  template <class T> T *one(T value) {
    return static_cast<T *>(copies.emplace_back(std::make_shared<T>(value)).get());
  }

  cudaPitchedPtr pitched(void *memory) { return {memory, kPitch, kPitch, kSide}; }
  cudaResourceDesc *resource();
  cudaKernelNodeParams *launch();
  cudaMemsetParams *fill() { return one(cudaMemsetParams{device(), 0, 0, 4, 4, 1}); }
  cudaMemcpy3DParms *box();
  cudaMemcpy3DPeerParms *peerBox();
  cudaMemcpy3DBatchOp *batchBox();
  cudaGraphNodeParams *hostNodeParams();
  CUDA_BATCH_MEM_OP_NODE_PARAMS *batch();

  /// For the driver API's three structures that describe a copy.
  template <class Copy> Copy *driverBox() {
    Copy copy{};
    copy.srcMemoryType = copy.dstMemoryType = CU_MEMORYTYPE_DEVICE;
    copy.srcDevice = CUdeviceptr(otherDevice());
    copy.dstDevice = CUdeviceptr(device());
    copy.srcPitch = copy.dstPitch = copy.WidthInBytes = kPitch;
    copy.Height = 1;
    if constexpr (requires { copy.Depth; })
      copy.Depth = copy.srcHeight = copy.dstHeight = 1;
    if constexpr (requires { copy.srcContext; })
      copy.srcContext = copy.dstContext = currentContext();
    return one(copy);
  }

  /// Room for any result, and zeros for any input.
  alignas(64) char out[kBytes] = {};
  alignas(64) char host[kBytes] = {};
  void *arguments[1] = {host};
  cudaMemLocation location{cudaMemLocationTypeDevice, 0};
  CUmemLocation driverLocation{CU_MEM_LOCATION_TYPE_DEVICE, 0};
  cudaMemAccessDesc access{location, cudaMemAccessFlagsProtReadWrite};
  cudaMemPoolProps poolProperties{cudaMemAllocationTypePinned, cudaMemHandleTypePosixFileDescriptor,
                                  location};
  CUmemAllocationProp physicalProperties{CU_MEM_ALLOCATION_TYPE_PINNED,
                                         CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, driverLocation};
  cudaMemAllocNodeParams allocation{
      {cudaMemAllocationTypePinned, cudaMemHandleTypeNone, location}, nullptr, 0, kBytes};
  cudaMemcpyAttributes copyAttributes{cudaMemcpySrcAccessOrderStream};
  cudaChannelFormatDesc format{32, 0, 0, 0, cudaChannelFormatKindFloat};
  cudaExtent extent{kSide, kSide, 0};
  cudaTextureDesc sampling{};
  cudaResourceViewDesc view{cudaResViewFormatFloat1, kSide, kSide};
  CUDA_ARRAY3D_DESCRIPTOR arrayShape{kSide, kSide, 0, CU_AD_FORMAT_FLOAT, 1};
  cudaHostNodeParams hostCall{doNothing, host};

private:
  template <class T, class Create>
  T object(const std::string &name, Create create, MakeStale stale) {
    if (!objects.contains(name)) {
      T made{};
      create(made);
      objects[name] = uint64_t(made);
      staleForms[uint64_t(made)] = stale;
    }
    return T(objects[name]);
  }

  std::map<std::string, uint64_t> objects;
  std::map<uint64_t, MakeStale> staleForms;
  std::deque<std::shared_ptr<void>> copies;
  bool mayCapture = false;
};
