// The C++ forms of the functions on graphs: typed symbols, and the parameter lists of CUDA 13.
#ifndef __VXCC_API_GRAPH_OVERLOADS_H__
#define __VXCC_API_GRAPH_OVERLOADS_H__

#include <cuda_runtime_api.h>

// Symbols

template <class T>
static inline cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t *node, cudaGraph_t graph,
                                                         const cudaGraphNode_t *dependencies,
                                                         size_t numDependencies, const T &symbol,
                                                         const void *src, size_t count,
                                                         size_t offset, cudaMemcpyKind kind) {
  return ::cudaGraphAddMemcpyNodeToSymbol(node, graph, dependencies, numDependencies,
                                          (const void *)&symbol, src, count, offset, kind);
}

template <class T>
static inline cudaError_t
cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, const T &symbol, const void *src,
                                     size_t count, size_t offset, cudaMemcpyKind kind) {
  return ::cudaGraphMemcpyNodeSetParamsToSymbol(node, (const void *)&symbol, src, count, offset,
                                                kind);
}

template <class T>
static inline cudaError_t
cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t exec, cudaGraphNode_t node,
                                         const T &symbol, const void *src, size_t count,
                                         size_t offset, cudaMemcpyKind kind) {
  return ::cudaGraphExecMemcpyNodeSetParamsToSymbol(exec, node, (const void *)&symbol, src, count,
                                                    offset, kind);
}

template <class T>
static inline cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t *node, cudaGraph_t graph,
                                                           const cudaGraphNode_t *dependencies,
                                                           size_t numDependencies, void *dst,
                                                           const T &symbol, size_t count,
                                                           size_t offset, cudaMemcpyKind kind) {
  return ::cudaGraphAddMemcpyNodeFromSymbol(node, graph, dependencies, numDependencies, dst,
                                            (const void *)&symbol, count, offset, kind);
}

template <class T>
static inline cudaError_t
cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void *dst, const T &symbol,
                                       size_t count, size_t offset, cudaMemcpyKind kind) {
  return ::cudaGraphMemcpyNodeSetParamsFromSymbol(node, dst, (const void *)&symbol, count, offset,
                                                  kind);
}

template <class T>
static inline cudaError_t
cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t exec, cudaGraphNode_t node, void *dst,
                                           const T &symbol, size_t count, size_t offset,
                                           cudaMemcpyKind kind) {
  return ::cudaGraphExecMemcpyNodeSetParamsFromSymbol(exec, node, dst, (const void *)&symbol, count,
                                                      offset, kind);
}

// User objects

namespace __vx {
template <class T> void deleteObject(void *object) { delete static_cast<T *>(object); }
} // namespace __vx

template <class T>
static inline cudaError_t cudaUserObjectCreate(cudaUserObject_t *object, T *wrapped,
                                               unsigned int initialRefcount, unsigned int flags) {
  return ::cudaUserObjectCreate(object, wrapped, __vx::deleteObject<T>, initialRefcount, flags);
}

// As in CUDA 13

static inline cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                                   const cudaGraphNode_t *to,
                                                   const cudaGraphEdgeData *edgeData,
                                                   size_t count) {
  return ::cudaGraphAddDependencies_v2(graph, from, to, edgeData, count);
}

static inline cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph,
                                                      const cudaGraphNode_t *from,
                                                      const cudaGraphNode_t *to,
                                                      const cudaGraphEdgeData *edgeData,
                                                      size_t count) {
  return ::cudaGraphRemoveDependencies_v2(graph, from, to, edgeData, count);
}

static inline cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from,
                                            cudaGraphNode_t *to, cudaGraphEdgeData *edgeData,
                                            size_t *count) {
  return ::cudaGraphGetEdges_v2(graph, from, to, edgeData, count);
}

static inline cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                                       cudaGraphEdgeData *edgeData, size_t *count) {
  return ::cudaGraphNodeGetDependencies_v2(node, nodes, edgeData, count);
}

static inline cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node,
                                                         cudaGraphNode_t *nodes,
                                                         cudaGraphEdgeData *edgeData,
                                                         size_t *count) {
  return ::cudaGraphNodeGetDependentNodes_v2(node, nodes, edgeData, count);
}

static inline cudaError_t cudaGraphAddNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                           const cudaGraphNode_t *dependencies,
                                           const cudaGraphEdgeData *edgeData, size_t count,
                                           cudaGraphNodeParams *params) {
  return ::cudaGraphAddNode_v2(node, graph, dependencies, edgeData, count, params);
}

static inline cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream,
                                                   cudaStreamCaptureStatus *status,
                                                   unsigned long long *id, cudaGraph_t *graph,
                                                   const cudaGraphNode_t **dependencies,
                                                   const cudaGraphEdgeData **edgeData,
                                                   size_t *count) {
  return ::cudaStreamGetCaptureInfo_v3(stream, status, id, graph, dependencies, edgeData, count);
}

#if __cplusplus >= 201103L
// A template, so that a count of 0 in third place still picks CUDA 12's function.
template <class = void>
static inline cudaError_t
cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t *dependencies,
                                    const cudaGraphEdgeData *edgeData, size_t count,
                                    unsigned int flags = 0) {
  return ::cudaStreamUpdateCaptureDependencies_v2(stream, dependencies, edgeData, count, flags);
}
#endif

#endif
