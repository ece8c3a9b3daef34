// The driver API's graphs and captures, which are the runtime API's. Its structures begin as that
// API's do, but for the one that describes a copy. A node runs in its graph's context, so the
// parameters that name one are only checked.

#include "runtime/cuda/Driver.h"
#include "runtime/cuda/NodeParams.h"
#include "runtime/cuda/Transfers.h"

using namespace vx::cuda;

namespace {

/// For a function that also names a context.
template <class Body> CUresult inContext(CUcontext context, Body body) {
  const CUresult result =
      managementCall([&](BareCall &call) { call.contexts.checkIfGiven(context); });
  return result == CUDA_SUCCESS ? body() : result;
}

Recipe copyingBox(const CUDA_MEMCPY3D *params) {
  return [=](Context &context) { return makeCopy(context, required(params)); };
}

/// None if the runtime API reads these parameters alike.
Recipe ownRecipeFor(const CUgraphNodeParams *params) {
  if (params && numberOf(params->type) == CU_GRAPH_NODE_TYPE_MEMCPY)
    return copyingBox(&params->memcpy.copyParams);
  if (params && numberOf(params->type) == CU_GRAPH_NODE_TYPE_BATCH_MEM_OP)
    return [=](Context &context) { return makeBatch(context, params->memOp); };
  return nullptr;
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
  return forward(cudaStreamBeginCapture, stream, mode);
}

CUresult cuStreamBeginCaptureToGraph(CUstream stream, CUgraph graph,
                                     const CUgraphNode *dependencies,
                                     const CUgraphEdgeData *edgeData, size_t count,
                                     CUstreamCaptureMode mode) {
  return forward(cudaStreamBeginCaptureToGraph, stream, graph, dependencies, edgeData, count, mode);
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph *graph) {
  return forward(cudaStreamEndCapture, stream, graph);
}

CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus *status) {
  return forward(cudaStreamIsCapturing, stream, status);
}

CUresult cuStreamGetCaptureInfo(CUstream stream, CUstreamCaptureStatus *status, cuuint64_t *id,
                                CUgraph *graph, const CUgraphNode **dependencies, size_t *count) {
  return forward(cudaStreamGetCaptureInfo, stream, status, id, graph, dependencies, count);
}

CUresult cuStreamGetCaptureInfo_v3(CUstream stream, CUstreamCaptureStatus *status, cuuint64_t *id,
                                   CUgraph *graph, const CUgraphNode **dependencies,
                                   const CUgraphEdgeData **edgeData, size_t *count) {
  return forward(cudaStreamGetCaptureInfo_v3, stream, status, id, graph, dependencies, edgeData,
                 count);
}

CUresult cuStreamUpdateCaptureDependencies(CUstream stream, CUgraphNode *dependencies, size_t count,
                                           unsigned flags) {
  return forward(cudaStreamUpdateCaptureDependencies, stream, dependencies, count, flags);
}

CUresult cuStreamUpdateCaptureDependencies_v2(CUstream stream, CUgraphNode *dependencies,
                                              const CUgraphEdgeData *edgeData, size_t count,
                                              unsigned flags) {
  return forward(cudaStreamUpdateCaptureDependencies_v2, stream, dependencies, edgeData, count,
                 flags);
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *mode) {
  return forward(cudaThreadExchangeStreamCaptureMode, mode);
}

CUresult cuEventRecordWithFlags(CUevent event, CUstream stream, unsigned flags) {
  return forward(cudaEventRecordWithFlags, event, stream, flags);
}

CUresult cuStreamCopyAttributes(CUstream dst, CUstream src) {
  return forward(cudaStreamCopyAttributes, dst, src);
}

// Building graphs

CUresult cuGraphCreate(CUgraph *graph, unsigned flags) {
  return forward(cudaGraphCreate, graph, flags);
}

CUresult cuGraphClone(CUgraph *clone, CUgraph original) {
  return forward(cudaGraphClone, clone, original);
}

CUresult cuGraphDestroy(CUgraph graph) { return forward(cudaGraphDestroy, graph); }

CUresult cuGraphNodeFindInClone(CUgraphNode *node, CUgraphNode original, CUgraph clone) {
  return forward(cudaGraphNodeFindInClone, node, original, clone);
}

CUresult cuGraphDestroyNode(CUgraphNode node) { return forward(cudaGraphDestroyNode, node); }

CUresult cuGraphDebugDotPrint(CUgraph graph, const char *path, unsigned flags) {
  return forward(cudaGraphDebugDotPrint, graph, path, flags);
}

CUresult cuGraphGetNodes(CUgraph graph, CUgraphNode *nodes, size_t *count) {
  return forward(cudaGraphGetNodes, graph, nodes, count);
}

CUresult cuGraphGetRootNodes(CUgraph graph, CUgraphNode *nodes, size_t *count) {
  return forward(cudaGraphGetRootNodes, graph, nodes, count);
}

CUresult cuGraphAddDependencies(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to,
                                size_t count) {
  return forward(cudaGraphAddDependencies, graph, from, to, count);
}

CUresult cuGraphAddDependencies_v2(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to,
                                   const CUgraphEdgeData *edgeData, size_t count) {
  return forward(cudaGraphAddDependencies_v2, graph, from, to, edgeData, count);
}

CUresult cuGraphRemoveDependencies(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to,
                                   size_t count) {
  return forward(cudaGraphRemoveDependencies, graph, from, to, count);
}

CUresult cuGraphRemoveDependencies_v2(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to,
                                      const CUgraphEdgeData *edgeData, size_t count) {
  return forward(cudaGraphRemoveDependencies_v2, graph, from, to, edgeData, count);
}

CUresult cuGraphGetEdges(CUgraph graph, CUgraphNode *from, CUgraphNode *to, size_t *count) {
  return forward(cudaGraphGetEdges, graph, from, to, count);
}

CUresult cuGraphGetEdges_v2(CUgraph graph, CUgraphNode *from, CUgraphNode *to,
                            CUgraphEdgeData *edgeData, size_t *count) {
  return forward(cudaGraphGetEdges_v2, graph, from, to, edgeData, count);
}

CUresult cuGraphNodeGetDependencies(CUgraphNode node, CUgraphNode *nodes, size_t *count) {
  return forward(cudaGraphNodeGetDependencies, node, nodes, count);
}

CUresult cuGraphNodeGetDependencies_v2(CUgraphNode node, CUgraphNode *nodes,
                                       CUgraphEdgeData *edgeData, size_t *count) {
  return forward(cudaGraphNodeGetDependencies_v2, node, nodes, edgeData, count);
}

CUresult cuGraphNodeGetDependentNodes(CUgraphNode node, CUgraphNode *nodes, size_t *count) {
  return forward(cudaGraphNodeGetDependentNodes, node, nodes, count);
}

CUresult cuGraphNodeGetDependentNodes_v2(CUgraphNode node, CUgraphNode *nodes,
                                         CUgraphEdgeData *edgeData, size_t *count) {
  return forward(cudaGraphNodeGetDependentNodes_v2, node, nodes, edgeData, count);
}

CUresult cuGraphNodeGetType(CUgraphNode node, CUgraphNodeType *type) {
  return forward(cudaGraphNodeGetType, node, type);
}

CUresult cuGraphAddEmptyNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                             size_t count) {
  return forward(cudaGraphAddEmptyNode, node, graph, dependencies, count);
}

CUresult cuGraphAddKernelNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                              size_t count, const CUDA_KERNEL_NODE_PARAMS *params) {
  return forward(cudaGraphAddKernelNode, node, graph, dependencies, count, params);
}

CUresult cuGraphKernelNodeSetParams(CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS *params) {
  return forward(cudaGraphKernelNodeSetParams, node, params);
}

CUresult cuGraphExecKernelNodeSetParams(CUgraphExec exec, CUgraphNode node,
                                        const CUDA_KERNEL_NODE_PARAMS *params) {
  return forward(cudaGraphExecKernelNodeSetParams, exec, node, params);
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
  return forward(cudaGraphKernelNodeSetAttribute, node, attribute, value);
}

CUresult cuGraphKernelNodeGetAttribute(CUgraphNode node, CUkernelNodeAttrID attribute,
                                       CUkernelNodeAttrValue *value) {
  return forward(cudaGraphKernelNodeGetAttribute, node, attribute, value);
}

CUresult cuGraphKernelNodeCopyAttributes(CUgraphNode dst, CUgraphNode src) {
  return forward(cudaGraphKernelNodeCopyAttributes, dst, src);
}

CUresult cuGraphAddMemcpyNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                              size_t count, const CUDA_MEMCPY3D *params, CUcontext context) {
  return inContext(context, [&] {
    return driverApi(
        [&] { return addNode({node, graph, dependencies, count}, copyingBox(params)); });
  });
}

CUresult cuGraphMemcpyNodeSetParams(CUgraphNode node, const CUDA_MEMCPY3D *params) {
  return driverApi([&] { return setParams(node, copyingBox(params)); });
}

CUresult cuGraphExecMemcpyNodeSetParams(CUgraphExec exec, CUgraphNode node,
                                        const CUDA_MEMCPY3D *params, CUcontext context) {
  return inContext(context, [&] {
    return driverApi([&] { return setExecParams(exec, node, copyingBox(params)); });
  });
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
                              size_t count, const CUDA_MEMSET_NODE_PARAMS *params,
                              CUcontext context) {
  return inContext(context, [&] {
    return forward(cudaGraphAddMemsetNode, node, graph, dependencies, count, params);
  });
}

CUresult cuGraphMemsetNodeSetParams(CUgraphNode node, const CUDA_MEMSET_NODE_PARAMS *params) {
  return forward(cudaGraphMemsetNodeSetParams, node, params);
}

CUresult cuGraphExecMemsetNodeSetParams(CUgraphExec exec, CUgraphNode node,
                                        const CUDA_MEMSET_NODE_PARAMS *params, CUcontext context) {
  return inContext(context,
                   [&] { return forward(cudaGraphExecMemsetNodeSetParams, exec, node, params); });
}

CUresult cuGraphMemsetNodeGetParams(CUgraphNode node, CUDA_MEMSET_NODE_PARAMS *params) {
  return forward(cudaGraphMemsetNodeGetParams, node, params);
}

CUresult cuGraphAddHostNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                            size_t count, const CUDA_HOST_NODE_PARAMS *params) {
  return forward(cudaGraphAddHostNode, node, graph, dependencies, count, params);
}

CUresult cuGraphHostNodeSetParams(CUgraphNode node, const CUDA_HOST_NODE_PARAMS *params) {
  return forward(cudaGraphHostNodeSetParams, node, params);
}

CUresult cuGraphExecHostNodeSetParams(CUgraphExec exec, CUgraphNode node,
                                      const CUDA_HOST_NODE_PARAMS *params) {
  return forward(cudaGraphExecHostNodeSetParams, exec, node, params);
}

CUresult cuGraphHostNodeGetParams(CUgraphNode node, CUDA_HOST_NODE_PARAMS *params) {
  return forward(cudaGraphHostNodeGetParams, node, params);
}

CUresult cuGraphAddChildGraphNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                                  size_t count, CUgraph child) {
  return forward(cudaGraphAddChildGraphNode, node, graph, dependencies, count, child);
}

CUresult cuGraphChildGraphNodeGetGraph(CUgraphNode node, CUgraph *child) {
  return forward(cudaGraphChildGraphNodeGetGraph, node, child);
}

CUresult cuGraphExecChildGraphNodeSetParams(CUgraphExec exec, CUgraphNode node, CUgraph child) {
  return forward(cudaGraphExecChildGraphNodeSetParams, exec, node, child);
}

CUresult cuGraphAddEventRecordNode(CUgraphNode *node, CUgraph graph,
                                   const CUgraphNode *dependencies, size_t count, CUevent event) {
  return forward(cudaGraphAddEventRecordNode, node, graph, dependencies, count, event);
}

CUresult cuGraphEventRecordNodeSetEvent(CUgraphNode node, CUevent event) {
  return forward(cudaGraphEventRecordNodeSetEvent, node, event);
}

CUresult cuGraphExecEventRecordNodeSetEvent(CUgraphExec exec, CUgraphNode node, CUevent event) {
  return forward(cudaGraphExecEventRecordNodeSetEvent, exec, node, event);
}

CUresult cuGraphEventRecordNodeGetEvent(CUgraphNode node, CUevent *event) {
  return forward(cudaGraphEventRecordNodeGetEvent, node, event);
}

CUresult cuGraphAddEventWaitNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                                 size_t count, CUevent event) {
  return forward(cudaGraphAddEventWaitNode, node, graph, dependencies, count, event);
}

CUresult cuGraphEventWaitNodeSetEvent(CUgraphNode node, CUevent event) {
  return forward(cudaGraphEventWaitNodeSetEvent, node, event);
}

CUresult cuGraphExecEventWaitNodeSetEvent(CUgraphExec exec, CUgraphNode node, CUevent event) {
  return forward(cudaGraphExecEventWaitNodeSetEvent, exec, node, event);
}

CUresult cuGraphEventWaitNodeGetEvent(CUgraphNode node, CUevent *event) {
  return forward(cudaGraphEventWaitNodeGetEvent, node, event);
}

CUresult cuGraphAddMemAllocNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                                size_t count, CUDA_MEM_ALLOC_NODE_PARAMS *params) {
  return forward(cudaGraphAddMemAllocNode, node, graph, dependencies, count, params);
}

CUresult cuGraphMemAllocNodeGetParams(CUgraphNode node, CUDA_MEM_ALLOC_NODE_PARAMS *params) {
  return forward(cudaGraphMemAllocNodeGetParams, node, params);
}

CUresult cuGraphAddMemFreeNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                               size_t count, CUdeviceptr address) {
  return forward(cudaGraphAddMemFreeNode, node, graph, dependencies, count, address);
}

CUresult cuGraphMemFreeNodeGetParams(CUgraphNode node, CUdeviceptr *address) {
  return forward(cudaGraphMemFreeNodeGetParams, node, address);
}

CUresult cuGraphConditionalHandleCreate(CUgraphConditionalHandle *handle, CUgraph graph,
                                        CUcontext context, unsigned defaultLaunchValue,
                                        unsigned flags) {
  if (!context)
    return CUDA_ERROR_INVALID_CONTEXT;
  return inContext(context, [&] {
    return forward(cudaGraphConditionalHandleCreate, handle, graph, defaultLaunchValue, flags);
  });
}

CUresult cuGraphAddNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                        size_t count, CUgraphNodeParams *params) {
  return cuGraphAddNode_v2(node, graph, dependencies, nullptr, count, params);
}

CUresult cuGraphAddNode_v2(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                           const CUgraphEdgeData *edgeData, size_t count,
                           CUgraphNodeParams *params) {
  if (const Recipe recipe = ownRecipeFor(params))
    return driverApi([&] {
      return addNode({node, graph, dependencies, count, alike<const cudaGraphEdgeData *>(edgeData)},
                     recipe);
    });
  return forward(cudaGraphAddNode_v2, node, graph, dependencies, edgeData, count, params);
}

CUresult cuGraphNodeSetParams(CUgraphNode node, CUgraphNodeParams *params) {
  if (const Recipe recipe = ownRecipeFor(params))
    return driverApi([&] { return setParams(node, recipe); });
  return forward(cudaGraphNodeSetParams, node, params);
}

CUresult cuGraphExecNodeSetParams(CUgraphExec exec, CUgraphNode node, CUgraphNodeParams *params) {
  if (const Recipe recipe = ownRecipeFor(params))
    return driverApi([&] { return setExecParams(exec, node, recipe); });
  return forward(cudaGraphExecNodeSetParams, exec, node, params);
}

// User objects

CUresult cuUserObjectCreate(CUuserObject *object, void *pointer, CUhostFn destroy,
                            unsigned initialRefcount, unsigned flags) {
  return forward(cudaUserObjectCreate, object, pointer, destroy, initialRefcount, flags);
}

CUresult cuUserObjectRetain(CUuserObject object, unsigned count) {
  return forward(cudaUserObjectRetain, object, count);
}

CUresult cuUserObjectRelease(CUuserObject object, unsigned count) {
  return forward(cudaUserObjectRelease, object, count);
}

CUresult cuGraphRetainUserObject(CUgraph graph, CUuserObject object, unsigned count,
                                 unsigned flags) {
  return forward(cudaGraphRetainUserObject, graph, object, count, flags);
}

CUresult cuGraphReleaseUserObject(CUgraph graph, CUuserObject object, unsigned count) {
  return forward(cudaGraphReleaseUserObject, graph, object, count);
}

// Running graphs

CUresult cuGraphInstantiate(CUgraphExec *exec, CUgraph graph, unsigned long long flags) {
  return forward(cudaGraphInstantiate, exec, graph, flags);
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec *exec, CUgraph graph, unsigned long long flags) {
  return forward(cudaGraphInstantiateWithFlags, exec, graph, flags);
}

CUresult cuGraphInstantiateWithParams(CUgraphExec *exec, CUgraph graph,
                                      CUDA_GRAPH_INSTANTIATE_PARAMS *params) {
  return forward(cudaGraphInstantiateWithParams, exec, graph, params);
}

CUresult cuGraphExecGetFlags(CUgraphExec exec, cuuint64_t *flags) {
  return forward(cudaGraphExecGetFlags, exec, flags);
}

CUresult cuGraphExecDestroy(CUgraphExec exec) { return forward(cudaGraphExecDestroy, exec); }

CUresult cuGraphUpload(CUgraphExec exec, CUstream stream) {
  return forward(cudaGraphUpload, exec, stream);
}

CUresult cuGraphLaunch(CUgraphExec exec, CUstream stream) {
  return forward(cudaGraphLaunch, exec, stream);
}

CUresult cuGraphExecUpdate(CUgraphExec exec, CUgraph graph,
                           CUgraphExecUpdateResultInfo *resultInfo) {
  return forward(cudaGraphExecUpdate, exec, graph, resultInfo);
}

CUresult cuGraphNodeSetEnabled(CUgraphExec exec, CUgraphNode node, unsigned isEnabled) {
  return forward(cudaGraphNodeSetEnabled, exec, node, isEnabled);
}

CUresult cuGraphNodeGetEnabled(CUgraphExec exec, CUgraphNode node, unsigned *isEnabled) {
  return forward(cudaGraphNodeGetEnabled, exec, node, isEnabled);
}

CUresult cuDeviceGetGraphMemAttribute(CUdevice device, CUgraphMem_attribute attribute,
                                      void *value) {
  return forward(cudaDeviceGetGraphMemAttribute, device, attribute, value);
}

CUresult cuDeviceSetGraphMemAttribute(CUdevice device, CUgraphMem_attribute attribute,
                                      void *value) {
  return forward(cudaDeviceSetGraphMemAttribute, device, attribute, value);
}

CUresult cuDeviceGraphMemTrim(CUdevice device) { return forward(cudaDeviceGraphMemTrim, device); }
