// The driver API's graphs and captures, which are the runtime API's. Its structures begin as that
// API's do, but for the one that describes a copy. A node runs in its graph's context, so the
// parameters that name one are not read.

#include "runtime/cuda/Driver.h"
#include "runtime/cuda/NodeParams.h"
#include "runtime/cuda/Transfers.h"

using namespace vx::cuda;

namespace {

template <class To, class From> To alike(const From &value) {
  if constexpr (std::is_convertible_v<From, To>) {
    return value;
  } else {
    if constexpr (std::is_pointer_v<From>)
      static_assert(sizeof(*value) >= sizeof(std::remove_pointer_t<To>));
    return __builtin_bit_cast(To, value);
  }
}

template <class... Parameters, class... Arguments>
CUresult forwardAlike(cudaError_t (*function)(Parameters...), const Arguments &...arguments) {
  return driverApi([&] { return function(alike<Parameters>(arguments)...); });
}

Recipe copyingBox(const CUDA_MEMCPY3D *params) {
  return [=](Context &context) { return makeCopy(context, required(params)); };
}

bool isCopy(const CUgraphNodeParams *params) {
  return params && numberOf(params->type) == CU_GRAPH_NODE_TYPE_MEMCPY;
}

CUDA_MEMCPY3D driverCopy(const cudaMemcpy3DParms &params) {
  // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): the next line sets both.
  CUDA_MEMCPY3D copy{};
  copy.srcMemoryType = copy.dstMemoryType = CU_MEMORYTYPE_UNIFIED;
  copy.srcDevice = addressOf(params.srcPtr.ptr);
  copy.srcPitch = params.srcPtr.pitch;
  copy.srcHeight = params.srcPtr.ysize;
  copy.dstDevice = addressOf(params.dstPtr.ptr);
  copy.dstPitch = params.dstPtr.pitch;
  copy.dstHeight = params.dstPtr.ysize;
  copy.WidthInBytes = params.extent.width;
  copy.Height = params.extent.height;
  copy.Depth = params.extent.depth;
  return copy;
}

} // namespace

// Stream capture

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode) {
  return forwardAlike(cudaStreamBeginCapture, stream, mode);
}

CUresult cuStreamBeginCaptureToGraph(CUstream stream, CUgraph graph,
                                     const CUgraphNode *dependencies,
                                     const CUgraphEdgeData *edgeData, size_t count,
                                     CUstreamCaptureMode mode) {
  return forwardAlike(cudaStreamBeginCaptureToGraph, stream, graph, dependencies, edgeData, count,
                      mode);
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph *graph) {
  return forwardAlike(cudaStreamEndCapture, stream, graph);
}

CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus *status) {
  return forwardAlike(cudaStreamIsCapturing, stream, status);
}

CUresult cuStreamGetCaptureInfo(CUstream stream, CUstreamCaptureStatus *status, cuuint64_t *id,
                                CUgraph *graph, const CUgraphNode **dependencies, size_t *count) {
  return forwardAlike(cudaStreamGetCaptureInfo, stream, status, id, graph, dependencies, count);
}

CUresult cuStreamGetCaptureInfo_v3(CUstream stream, CUstreamCaptureStatus *status, cuuint64_t *id,
                                   CUgraph *graph, const CUgraphNode **dependencies,
                                   const CUgraphEdgeData **edgeData, size_t *count) {
  return forwardAlike(cudaStreamGetCaptureInfo_v3, stream, status, id, graph, dependencies,
                      edgeData, count);
}

CUresult cuStreamUpdateCaptureDependencies(CUstream stream, CUgraphNode *dependencies, size_t count,
                                           unsigned flags) {
  return forwardAlike(cudaStreamUpdateCaptureDependencies, stream, dependencies, count, flags);
}

CUresult cuStreamUpdateCaptureDependencies_v2(CUstream stream, CUgraphNode *dependencies,
                                              const CUgraphEdgeData *edgeData, size_t count,
                                              unsigned flags) {
  return forwardAlike(cudaStreamUpdateCaptureDependencies_v2, stream, dependencies, edgeData, count,
                      flags);
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *mode) {
  return forwardAlike(cudaThreadExchangeStreamCaptureMode, mode);
}

CUresult cuEventRecordWithFlags(CUevent event, CUstream stream, unsigned flags) {
  return forwardAlike(cudaEventRecordWithFlags, event, stream, flags);
}

CUresult cuStreamCopyAttributes(CUstream dst, CUstream src) {
  return forwardAlike(cudaStreamCopyAttributes, dst, src);
}

// Building graphs

CUresult cuGraphCreate(CUgraph *graph, unsigned flags) {
  return forwardAlike(cudaGraphCreate, graph, flags);
}

CUresult cuGraphClone(CUgraph *clone, CUgraph original) {
  return forwardAlike(cudaGraphClone, clone, original);
}

CUresult cuGraphDestroy(CUgraph graph) { return forwardAlike(cudaGraphDestroy, graph); }

CUresult cuGraphNodeFindInClone(CUgraphNode *node, CUgraphNode original, CUgraph clone) {
  return forwardAlike(cudaGraphNodeFindInClone, node, original, clone);
}

CUresult cuGraphDestroyNode(CUgraphNode node) { return forwardAlike(cudaGraphDestroyNode, node); }

CUresult cuGraphDebugDotPrint(CUgraph graph, const char *path, unsigned flags) {
  return forwardAlike(cudaGraphDebugDotPrint, graph, path, flags);
}

CUresult cuGraphGetNodes(CUgraph graph, CUgraphNode *nodes, size_t *count) {
  return forwardAlike(cudaGraphGetNodes, graph, nodes, count);
}

CUresult cuGraphGetRootNodes(CUgraph graph, CUgraphNode *nodes, size_t *count) {
  return forwardAlike(cudaGraphGetRootNodes, graph, nodes, count);
}

CUresult cuGraphAddDependencies(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to,
                                size_t count) {
  return forwardAlike(cudaGraphAddDependencies, graph, from, to, count);
}

CUresult cuGraphAddDependencies_v2(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to,
                                   const CUgraphEdgeData *edgeData, size_t count) {
  return forwardAlike(cudaGraphAddDependencies_v2, graph, from, to, edgeData, count);
}

CUresult cuGraphRemoveDependencies(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to,
                                   size_t count) {
  return forwardAlike(cudaGraphRemoveDependencies, graph, from, to, count);
}

CUresult cuGraphRemoveDependencies_v2(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to,
                                      const CUgraphEdgeData *edgeData, size_t count) {
  return forwardAlike(cudaGraphRemoveDependencies_v2, graph, from, to, edgeData, count);
}

CUresult cuGraphGetEdges(CUgraph graph, CUgraphNode *from, CUgraphNode *to, size_t *count) {
  return forwardAlike(cudaGraphGetEdges, graph, from, to, count);
}

CUresult cuGraphGetEdges_v2(CUgraph graph, CUgraphNode *from, CUgraphNode *to,
                            CUgraphEdgeData *edgeData, size_t *count) {
  return forwardAlike(cudaGraphGetEdges_v2, graph, from, to, edgeData, count);
}

CUresult cuGraphNodeGetDependencies(CUgraphNode node, CUgraphNode *nodes, size_t *count) {
  return forwardAlike(cudaGraphNodeGetDependencies, node, nodes, count);
}

CUresult cuGraphNodeGetDependencies_v2(CUgraphNode node, CUgraphNode *nodes,
                                       CUgraphEdgeData *edgeData, size_t *count) {
  return forwardAlike(cudaGraphNodeGetDependencies_v2, node, nodes, edgeData, count);
}

CUresult cuGraphNodeGetDependentNodes(CUgraphNode node, CUgraphNode *nodes, size_t *count) {
  return forwardAlike(cudaGraphNodeGetDependentNodes, node, nodes, count);
}

CUresult cuGraphNodeGetDependentNodes_v2(CUgraphNode node, CUgraphNode *nodes,
                                         CUgraphEdgeData *edgeData, size_t *count) {
  return forwardAlike(cudaGraphNodeGetDependentNodes_v2, node, nodes, edgeData, count);
}

CUresult cuGraphNodeGetType(CUgraphNode node, CUgraphNodeType *type) {
  return forwardAlike(cudaGraphNodeGetType, node, type);
}

CUresult cuGraphAddEmptyNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                             size_t count) {
  return forwardAlike(cudaGraphAddEmptyNode, node, graph, dependencies, count);
}

CUresult cuGraphAddKernelNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                              size_t count, const CUDA_KERNEL_NODE_PARAMS *params) {
  return forwardAlike(cudaGraphAddKernelNode, node, graph, dependencies, count, params);
}

CUresult cuGraphKernelNodeSetParams(CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS *params) {
  return forwardAlike(cudaGraphKernelNodeSetParams, node, params);
}

CUresult cuGraphExecKernelNodeSetParams(CUgraphExec exec, CUgraphNode node,
                                        const CUDA_KERNEL_NODE_PARAMS *params) {
  return forwardAlike(cudaGraphExecKernelNodeSetParams, exec, node, params);
}

CUresult cuGraphKernelNodeGetParams(CUgraphNode node, CUDA_KERNEL_NODE_PARAMS *params) {
  return driverApi([&] {
    cudaKernelNodeParams got{};
    CUfunction function = nullptr;
    require(params != nullptr);
    if (const cudaError_t error = cudaGraphKernelNodeGetParams(node, &got))
      return error;
    const cudaError_t error = cudaGetFuncBySymbol(&function, got.func);
    *params = {function,         got.gridDim.x,  got.gridDim.y,  got.gridDim.z,
               got.blockDim.x,   got.blockDim.y, got.blockDim.z, got.sharedMemBytes,
               got.kernelParams, nullptr,        nullptr,        nullptr};
    return error;
  });
}

CUresult cuGraphKernelNodeSetAttribute(CUgraphNode node, CUkernelNodeAttrID attribute,
                                       const CUkernelNodeAttrValue *value) {
  return forwardAlike(cudaGraphKernelNodeSetAttribute, node, attribute, value);
}

CUresult cuGraphKernelNodeGetAttribute(CUgraphNode node, CUkernelNodeAttrID attribute,
                                       CUkernelNodeAttrValue *value) {
  return forwardAlike(cudaGraphKernelNodeGetAttribute, node, attribute, value);
}

CUresult cuGraphKernelNodeCopyAttributes(CUgraphNode dst, CUgraphNode src) {
  return forwardAlike(cudaGraphKernelNodeCopyAttributes, dst, src);
}

CUresult cuGraphAddMemcpyNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                              size_t count, const CUDA_MEMCPY3D *params, CUcontext) {
  return driverApi([&] { return addNode({node, graph, dependencies, count}, copyingBox(params)); });
}

CUresult cuGraphMemcpyNodeSetParams(CUgraphNode node, const CUDA_MEMCPY3D *params) {
  return driverApi([&] { return setParams(node, copyingBox(params)); });
}

CUresult cuGraphExecMemcpyNodeSetParams(CUgraphExec exec, CUgraphNode node,
                                        const CUDA_MEMCPY3D *params, CUcontext) {
  return driverApi([&] { return setExecParams(exec, node, copyingBox(params)); });
}

CUresult cuGraphMemcpyNodeGetParams(CUgraphNode node, CUDA_MEMCPY3D *params) {
  return driverApi([&] {
    cudaMemcpy3DParms got{};
    require(params != nullptr);
    const cudaError_t error = cudaGraphMemcpyNodeGetParams(node, &got);
    if (error == cudaSuccess)
      *params = driverCopy(got);
    return error;
  });
}

CUresult cuGraphAddMemsetNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                              size_t count, const CUDA_MEMSET_NODE_PARAMS *params, CUcontext) {
  return forwardAlike(cudaGraphAddMemsetNode, node, graph, dependencies, count, params);
}

CUresult cuGraphMemsetNodeSetParams(CUgraphNode node, const CUDA_MEMSET_NODE_PARAMS *params) {
  return forwardAlike(cudaGraphMemsetNodeSetParams, node, params);
}

CUresult cuGraphExecMemsetNodeSetParams(CUgraphExec exec, CUgraphNode node,
                                        const CUDA_MEMSET_NODE_PARAMS *params, CUcontext) {
  return forwardAlike(cudaGraphExecMemsetNodeSetParams, exec, node, params);
}

CUresult cuGraphMemsetNodeGetParams(CUgraphNode node, CUDA_MEMSET_NODE_PARAMS *params) {
  return forwardAlike(cudaGraphMemsetNodeGetParams, node, params);
}

CUresult cuGraphAddHostNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                            size_t count, const CUDA_HOST_NODE_PARAMS *params) {
  return forwardAlike(cudaGraphAddHostNode, node, graph, dependencies, count, params);
}

CUresult cuGraphHostNodeSetParams(CUgraphNode node, const CUDA_HOST_NODE_PARAMS *params) {
  return forwardAlike(cudaGraphHostNodeSetParams, node, params);
}

CUresult cuGraphExecHostNodeSetParams(CUgraphExec exec, CUgraphNode node,
                                      const CUDA_HOST_NODE_PARAMS *params) {
  return forwardAlike(cudaGraphExecHostNodeSetParams, exec, node, params);
}

CUresult cuGraphHostNodeGetParams(CUgraphNode node, CUDA_HOST_NODE_PARAMS *params) {
  return forwardAlike(cudaGraphHostNodeGetParams, node, params);
}

CUresult cuGraphAddChildGraphNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                                  size_t count, CUgraph child) {
  return forwardAlike(cudaGraphAddChildGraphNode, node, graph, dependencies, count, child);
}

CUresult cuGraphChildGraphNodeGetGraph(CUgraphNode node, CUgraph *child) {
  return forwardAlike(cudaGraphChildGraphNodeGetGraph, node, child);
}

CUresult cuGraphExecChildGraphNodeSetParams(CUgraphExec exec, CUgraphNode node, CUgraph child) {
  return forwardAlike(cudaGraphExecChildGraphNodeSetParams, exec, node, child);
}

CUresult cuGraphAddEventRecordNode(CUgraphNode *node, CUgraph graph,
                                   const CUgraphNode *dependencies, size_t count, CUevent event) {
  return forwardAlike(cudaGraphAddEventRecordNode, node, graph, dependencies, count, event);
}

CUresult cuGraphEventRecordNodeSetEvent(CUgraphNode node, CUevent event) {
  return forwardAlike(cudaGraphEventRecordNodeSetEvent, node, event);
}

CUresult cuGraphExecEventRecordNodeSetEvent(CUgraphExec exec, CUgraphNode node, CUevent event) {
  return forwardAlike(cudaGraphExecEventRecordNodeSetEvent, exec, node, event);
}

CUresult cuGraphEventRecordNodeGetEvent(CUgraphNode node, CUevent *event) {
  return forwardAlike(cudaGraphEventRecordNodeGetEvent, node, event);
}

CUresult cuGraphAddEventWaitNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                                 size_t count, CUevent event) {
  return forwardAlike(cudaGraphAddEventWaitNode, node, graph, dependencies, count, event);
}

CUresult cuGraphEventWaitNodeSetEvent(CUgraphNode node, CUevent event) {
  return forwardAlike(cudaGraphEventWaitNodeSetEvent, node, event);
}

CUresult cuGraphExecEventWaitNodeSetEvent(CUgraphExec exec, CUgraphNode node, CUevent event) {
  return forwardAlike(cudaGraphExecEventWaitNodeSetEvent, exec, node, event);
}

CUresult cuGraphEventWaitNodeGetEvent(CUgraphNode node, CUevent *event) {
  return forwardAlike(cudaGraphEventWaitNodeGetEvent, node, event);
}

CUresult cuGraphAddMemAllocNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                                size_t count, CUDA_MEM_ALLOC_NODE_PARAMS *params) {
  return forwardAlike(cudaGraphAddMemAllocNode, node, graph, dependencies, count, params);
}

CUresult cuGraphMemAllocNodeGetParams(CUgraphNode node, CUDA_MEM_ALLOC_NODE_PARAMS *params) {
  return forwardAlike(cudaGraphMemAllocNodeGetParams, node, params);
}

CUresult cuGraphAddMemFreeNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                               size_t count, CUdeviceptr address) {
  return forwardAlike(cudaGraphAddMemFreeNode, node, graph, dependencies, count, address);
}

CUresult cuGraphMemFreeNodeGetParams(CUgraphNode node, CUdeviceptr *address) {
  return forwardAlike(cudaGraphMemFreeNodeGetParams, node, address);
}

CUresult cuGraphConditionalHandleCreate(CUgraphConditionalHandle *handle, CUgraph graph, CUcontext,
                                        unsigned defaultLaunchValue, unsigned flags) {
  return forwardAlike(cudaGraphConditionalHandleCreate, handle, graph, defaultLaunchValue, flags);
}

CUresult cuGraphAddNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                        size_t count, CUgraphNodeParams *params) {
  return cuGraphAddNode_v2(node, graph, dependencies, nullptr, count, params);
}

CUresult cuGraphAddNode_v2(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                           const CUgraphEdgeData *edgeData, size_t count,
                           CUgraphNodeParams *params) {
  if (isCopy(params))
    return driverApi([&] {
      return addNode({node, graph, dependencies, count, alike<const cudaGraphEdgeData *>(edgeData)},
                     copyingBox(&params->memcpy.copyParams));
    });
  return forwardAlike(cudaGraphAddNode_v2, node, graph, dependencies, edgeData, count, params);
}

CUresult cuGraphNodeSetParams(CUgraphNode node, CUgraphNodeParams *params) {
  if (isCopy(params))
    return cuGraphMemcpyNodeSetParams(node, &params->memcpy.copyParams);
  return forwardAlike(cudaGraphNodeSetParams, node, params);
}

CUresult cuGraphExecNodeSetParams(CUgraphExec exec, CUgraphNode node, CUgraphNodeParams *params) {
  if (isCopy(params))
    return cuGraphExecMemcpyNodeSetParams(exec, node, &params->memcpy.copyParams, nullptr);
  return forwardAlike(cudaGraphExecNodeSetParams, exec, node, params);
}

// User objects

CUresult cuUserObjectCreate(CUuserObject *object, void *pointer, CUhostFn destroy,
                            unsigned initialRefcount, unsigned flags) {
  return forwardAlike(cudaUserObjectCreate, object, pointer, destroy, initialRefcount, flags);
}

CUresult cuUserObjectRetain(CUuserObject object, unsigned count) {
  return forwardAlike(cudaUserObjectRetain, object, count);
}

CUresult cuUserObjectRelease(CUuserObject object, unsigned count) {
  return forwardAlike(cudaUserObjectRelease, object, count);
}

CUresult cuGraphRetainUserObject(CUgraph graph, CUuserObject object, unsigned count,
                                 unsigned flags) {
  return forwardAlike(cudaGraphRetainUserObject, graph, object, count, flags);
}

CUresult cuGraphReleaseUserObject(CUgraph graph, CUuserObject object, unsigned count) {
  return forwardAlike(cudaGraphReleaseUserObject, graph, object, count);
}

// Running graphs

CUresult cuGraphInstantiate(CUgraphExec *exec, CUgraph graph, unsigned long long flags) {
  return forwardAlike(cudaGraphInstantiate, exec, graph, flags);
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec *exec, CUgraph graph, unsigned long long flags) {
  return forwardAlike(cudaGraphInstantiateWithFlags, exec, graph, flags);
}

CUresult cuGraphInstantiateWithParams(CUgraphExec *exec, CUgraph graph,
                                      CUDA_GRAPH_INSTANTIATE_PARAMS *params) {
  return forwardAlike(cudaGraphInstantiateWithParams, exec, graph, params);
}

CUresult cuGraphExecGetFlags(CUgraphExec exec, cuuint64_t *flags) {
  return forwardAlike(cudaGraphExecGetFlags, exec, flags);
}

CUresult cuGraphExecDestroy(CUgraphExec exec) { return forwardAlike(cudaGraphExecDestroy, exec); }

CUresult cuGraphUpload(CUgraphExec exec, CUstream stream) {
  return forwardAlike(cudaGraphUpload, exec, stream);
}

CUresult cuGraphLaunch(CUgraphExec exec, CUstream stream) {
  return forwardAlike(cudaGraphLaunch, exec, stream);
}

CUresult cuGraphExecUpdate(CUgraphExec exec, CUgraph graph,
                           CUgraphExecUpdateResultInfo *resultInfo) {
  return forwardAlike(cudaGraphExecUpdate, exec, graph, resultInfo);
}

CUresult cuGraphNodeSetEnabled(CUgraphExec exec, CUgraphNode node, unsigned isEnabled) {
  return forwardAlike(cudaGraphNodeSetEnabled, exec, node, isEnabled);
}

CUresult cuGraphNodeGetEnabled(CUgraphExec exec, CUgraphNode node, unsigned *isEnabled) {
  return forwardAlike(cudaGraphNodeGetEnabled, exec, node, isEnabled);
}

CUresult cuDeviceGetGraphMemAttribute(CUdevice device, CUgraphMem_attribute attribute,
                                      void *value) {
  return forwardAlike(cudaDeviceGetGraphMemAttribute, device, attribute, value);
}

CUresult cuDeviceGraphMemTrim(CUdevice device) {
  return forwardAlike(cudaDeviceGraphMemTrim, device);
}
