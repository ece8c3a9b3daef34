// The API as CUDA 12 has it, also when the statuses are recorded with CUDA 13's toolkit.
#pragma once

#include <cuda.h>
#include <cuda_profiler_api.h>
#include <cuda_runtime_api.h>

#if CUDART_VERSION >= 13000

#include <tuple>

#define cudaThreadSynchronize cudaDeviceSynchronize
#define cudaThreadExit cudaDeviceReset
#define cudaThreadSetLimit cudaDeviceSetLimit
#define cudaThreadGetLimit cudaDeviceGetLimit
#define cudaThreadSetCacheConfig cudaDeviceSetCacheConfig
#define cudaThreadGetCacheConfig cudaDeviceGetCacheConfig

inline constexpr auto cudaMemAdvise_v2 = cudaMemAdvise;
inline constexpr auto cudaMemPrefetchAsync_v2 = cudaMemPrefetchAsync;
inline constexpr auto cudaStreamGetCaptureInfo_v3 = cudaStreamGetCaptureInfo;
inline constexpr auto cudaStreamUpdateCaptureDependencies_v2 = cudaStreamUpdateCaptureDependencies;
inline constexpr auto cudaGraphAddDependencies_v2 = cudaGraphAddDependencies;
inline constexpr auto cudaGraphRemoveDependencies_v2 = cudaGraphRemoveDependencies;
inline constexpr auto cudaGraphGetEdges_v2 = cudaGraphGetEdges;
inline constexpr auto cudaGraphNodeGetDependencies_v2 = cudaGraphNodeGetDependencies;
inline constexpr auto cudaGraphNodeGetDependentNodes_v2 = cudaGraphNodeGetDependentNodes;
inline constexpr auto cudaGraphAddNode_v2 = cudaGraphAddNode;

/// The function with a null pointer put in, before its last `kAfter` arguments.
template <auto kFunction, size_t kAfter, class... Parameters>
auto withNull(Parameters... arguments) {
  const std::tuple all(arguments...);
  constexpr size_t kBefore = sizeof...(Parameters) - kAfter;
  return [&]<size_t... kEarly, size_t... kLate>(std::index_sequence<kEarly...>,
                                                std::index_sequence<kLate...>) {
    return kFunction(std::get<kEarly>(all)..., nullptr, std::get<kBefore + kLate>(all)...);
  }(std::make_index_sequence<kBefore>(), std::make_index_sequence<kAfter>());
}

using Node = cudaGraphNode_t;
using Id = unsigned long long;

#define cudaStreamGetCaptureInfo                                                                   \
  (withNull<cudaStreamGetCaptureInfo_v3, 1, cudaStream_t, cudaStreamCaptureStatus *, Id *,         \
            cudaGraph_t *, const Node **, size_t *>)
#define cudaStreamUpdateCaptureDependencies                                                        \
  (withNull<cudaStreamUpdateCaptureDependencies_v2, 2, cudaStream_t, Node *, size_t, unsigned>)
#define cudaGraphAddDependencies                                                                   \
  (withNull<cudaGraphAddDependencies_v2, 1, cudaGraph_t, const Node *, const Node *, size_t>)
#define cudaGraphRemoveDependencies                                                                \
  (withNull<cudaGraphRemoveDependencies_v2, 1, cudaGraph_t, const Node *, const Node *, size_t>)
#define cudaGraphGetEdges (withNull<cudaGraphGetEdges_v2, 1, cudaGraph_t, Node *, Node *, size_t *>)
#define cudaGraphNodeGetDependencies                                                               \
  (withNull<cudaGraphNodeGetDependencies_v2, 1, Node, Node *, size_t *>)
#define cudaGraphNodeGetDependentNodes                                                             \
  (withNull<cudaGraphNodeGetDependentNodes_v2, 1, Node, Node *, size_t *>)
#define cudaGraphAddNode                                                                           \
  (withNull<cudaGraphAddNode_v2, 2, Node *, cudaGraph_t, const Node *, size_t,                     \
            cudaGraphNodeParams *>)
#undef cuStreamGetCaptureInfo
#define cuStreamGetCaptureInfo                                                                     \
  (withNull<cuStreamGetCaptureInfo_v3, 1, cudaStream_t, CUstreamCaptureStatus *, cuuint64_t *,     \
            cudaGraph_t *, const Node **, size_t *>)
#undef cuStreamUpdateCaptureDependencies
#define cuStreamUpdateCaptureDependencies                                                          \
  (withNull<cuStreamUpdateCaptureDependencies_v2, 2, cudaStream_t, Node *, size_t, unsigned>)
#undef cuGraphAddDependencies
#define cuGraphAddDependencies                                                                     \
  (withNull<cuGraphAddDependencies_v2, 1, cudaGraph_t, const Node *, const Node *, size_t>)
#undef cuGraphRemoveDependencies
#define cuGraphRemoveDependencies                                                                  \
  (withNull<cuGraphRemoveDependencies_v2, 1, cudaGraph_t, const Node *, const Node *, size_t>)
#undef cuGraphGetEdges
#define cuGraphGetEdges (withNull<cuGraphGetEdges_v2, 1, cudaGraph_t, Node *, Node *, size_t *>)
#undef cuGraphNodeGetDependencies
#define cuGraphNodeGetDependencies                                                                 \
  (withNull<cuGraphNodeGetDependencies_v2, 1, Node, Node *, size_t *>)
#undef cuGraphNodeGetDependentNodes
#define cuGraphNodeGetDependentNodes                                                               \
  (withNull<cuGraphNodeGetDependentNodes_v2, 1, Node, Node *, size_t *>)
#undef cuGraphAddNode
#define cuGraphAddNode                                                                             \
  (withNull<cuGraphAddNode_v2, 2, Node *, cudaGraph_t, const Node *, size_t, CUgraphNodeParams *>)
#define cudaStreamGetCaptureInfo_v2 cudaStreamGetCaptureInfo

inline cudaError_t cudaMemAdvise_12(const void *memory, size_t bytes, cudaMemoryAdvise advice,
                                    int device) {
  return cudaMemAdvise_v2(memory, bytes, advice, {cudaMemLocationTypeDevice, device});
}
#undef cudaMemAdvise
#define cudaMemAdvise cudaMemAdvise_12

inline cudaError_t cudaMemPrefetchAsync_12(const void *memory, size_t bytes, int device,
                                           cudaStream_t stream) {
  return cudaMemPrefetchAsync_v2(memory, bytes, {cudaMemLocationTypeDevice, device}, 0, stream);
}
#undef cudaMemPrefetchAsync
#define cudaMemPrefetchAsync cudaMemPrefetchAsync_12

inline cudaError_t cudaMemcpyBatchAsync_12(void **to, const void **from, size_t *sizes,
                                           size_t count, cudaMemcpyAttributes *attributes,
                                           size_t *starts, size_t settings, size_t *,
                                           cudaStream_t stream) {
  return cudaMemcpyBatchAsync(to, from, sizes, count, attributes, starts, settings, stream);
}
#undef cudaMemcpyBatchAsync
#define cudaMemcpyBatchAsync cudaMemcpyBatchAsync_12

inline cudaError_t cudaMemcpy3DBatchAsync_12(size_t count, cudaMemcpy3DBatchOp *copies, size_t *,
                                             Id flags, cudaStream_t stream) {
  return cudaMemcpy3DBatchAsync(count, copies, flags, stream);
}
#undef cudaMemcpy3DBatchAsync
#define cudaMemcpy3DBatchAsync cudaMemcpy3DBatchAsync_12

// The driver still has the functions of CUDA 12, under their plain names.
#undef cuMemAdvise
#undef cuMemPrefetchAsync
#undef cuMemcpyBatchAsync
#undef cuMemcpy3DBatchAsync
extern "C" {
CUresult cuMemAdvise(CUdeviceptr, size_t, CUmem_advise, CUdevice);
CUresult cuMemPrefetchAsync(CUdeviceptr, size_t, CUdevice, CUstream);
CUresult cuMemcpyBatchAsync(CUdeviceptr *, CUdeviceptr *, size_t *, size_t, CUmemcpyAttributes *,
                            size_t *, size_t, size_t *, CUstream);
CUresult cuMemcpy3DBatchAsync(size_t, CUDA_MEMCPY3D_BATCH_OP *, size_t *, Id, CUstream);
CUresult cuCtxCreate_v2(CUcontext *, unsigned, CUdevice);
CUresult cuCtxCreate_v3(CUcontext *, CUexecAffinityParam *, int, unsigned, CUdevice);
}

#endif
