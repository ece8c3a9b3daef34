// Each call is made during four captures. A line gives the call's status, the status of the
// capture's end, and how many nodes the call added, for each of these:
//   global mode, in the captured stream;   global mode, in another stream;
//   relaxed mode, in the captured stream;  relaxed mode of a blocking stream, in the legacy stream.
#include "check.h"

#include <cuda_profiler_api.h>

#define TRY(call) TRY_AFTER(, call)
#define TRY_AFTER(preparation, call)                                                               \
  attempt(#call, [&] { preparation; }, [&](cudaStream_t s) { return call; })

__global__ void work() {}
__device__ int variable;

static cudaStream_t captured, blocking, other;
static int number;
static unsigned flags;
static size_t size;
static void *pointer, *device, *pinned, *managed;
alignas(4096) static char pageable[8192];
static const void *const kernel = (const void *)work;
static const cudaMemcpyKind kAny = cudaMemcpyDefault;

template <class Prepare, class Call> void attempt(const char *text, Prepare prepare, Call call) {
  const struct {
    cudaStream_t origin;
    cudaStreamCaptureMode mode;
    cudaStream_t used;
  } situations[] = {{captured, cudaStreamCaptureModeGlobal, captured},
                    {captured, cudaStreamCaptureModeGlobal, other},
                    {captured, cudaStreamCaptureModeRelaxed, captured},
                    {blocking, cudaStreamCaptureModeRelaxed, cudaStreamLegacy}};
  for (const auto &[origin, mode, used] : situations) {
    prepare();
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaStreamBeginCapture(origin, mode));
    work<<<1, 1, 0, origin>>>();
    const cudaError_t status = call(used);
    cudaGraph_t graph;
    const cudaError_t end = cudaStreamEndCapture(origin, &graph);
    size_t nodes = 1;
    if (end == cudaSuccess) {
      CHECK(cudaGraphGetNodes(graph, nullptr, &nodes));
      CHECK(cudaGraphDestroy(graph));
    }
    // Whether other streams' work is done depends on timing.
    printf("%3d %3d %zu | ", status == cudaErrorNotReady ? cudaSuccess : status, end, nodes - 1);
    cudaGetLastError();
  }
  printf("%s\n", text);
  fflush(stdout);
}

static void deviceCalls() {
  cudaDeviceProp properties;
  cudaFuncCache cache;
  char name[32];
  TRY(cudaGetLastError());
  TRY(cudaGetDeviceCount(&number));
  TRY(cudaGetDevice(&number));
  TRY(cudaSetDevice(0));
  TRY(cudaInitDevice(0, 0, 0));
  TRY(cudaGetDeviceProperties(&properties, 0));
  TRY(cudaChooseDevice(&number, &properties));
  TRY(cudaDeviceGetAttribute(&number, cudaDevAttrWarpSize, 0));
  TRY(cudaDeviceGetPCIBusId(name, sizeof name, 0));
  TRY(cudaSetDeviceFlags(0));
  TRY(cudaGetDeviceFlags(&flags));
  TRY(cudaDeviceGetLimit(&size, cudaLimitStackSize));
  TRY(cudaDeviceSetLimit(cudaLimitStackSize, size += 1024));
  TRY(cudaDeviceSetLimit(cudaLimitMaxL2FetchGranularity, 64));
  TRY(cudaDeviceSetCacheConfig(cudaFuncCachePreferNone));
  TRY(cudaDeviceGetCacheConfig(&cache));
  TRY(cudaDeviceGetStreamPriorityRange(&number, &number));
  TRY(cudaDeviceSynchronize());
  TRY(cudaCtxResetPersistingL2Cache());
  TRY(cudaDeviceCanAccessPeer(&number, 0, 0));
  TRY(cudaProfilerStart());
  TRY(cudaProfilerStop());
}

static void memoryCalls() {
  cudaPitchedPtr pitched;
  cudaPointerAttributes attributes;
  const cudaMemLocation here = {cudaMemLocationTypeDevice, 0};
  TRY(cudaMalloc(&pointer, 4));
  TRY(cudaMalloc(&pointer, 0));
  TRY(cudaMallocPitch(&pointer, &size, 4, 4));
  TRY(cudaMalloc3D(&pitched, make_cudaExtent(4, 4, 4)));
  TRY(cudaMallocManaged(&pointer, 4));
  TRY(cudaMallocHost(&pointer, 4));
  TRY(cudaHostAlloc(&pointer, 4, 0));
  TRY(cudaFree(nullptr));
  TRY_AFTER(cudaMalloc(&pointer, 4), cudaFree(pointer));
  TRY_AFTER(cudaMallocAsync(&pointer, 8, other), cudaFree((char *)pointer));
  TRY_AFTER(cudaMallocHost(&pointer, 4), cudaFreeHost(pointer));
  TRY_AFTER(cudaHostUnregister(pageable), cudaHostRegister(pageable, 4096, 0));
  TRY_AFTER(cudaHostRegister(pageable, 4096, 0), cudaHostUnregister(pageable));
  TRY(cudaHostGetDevicePointer(&pointer, pinned, 0));
  TRY(cudaHostGetFlags(&flags, pinned));
  TRY(cudaPointerGetAttributes(&attributes, device));
  TRY(cudaMemGetInfo(&size, &size));
  TRY(cudaMemAdvise(managed, 4, cudaMemAdviseSetReadMostly, here));
  TRY(cudaMemPrefetchAsync(managed, 4, here, 0, s));
  TRY(cudaStreamAttachMemAsync(s, managed, 0, cudaMemAttachGlobal));
  TRY(cudaGetSymbolAddress(&pointer, variable));
  TRY(cudaGetSymbolSize(&size, variable));
}

static void poolCalls() {
  cudaMemPool_t pool, made;
  cudaMemPoolProps props = {};
  props.allocType = cudaMemAllocationTypePinned;
  props.location.type = cudaMemLocationTypeDevice;
  const cudaMemAccessDesc access = {props.location, cudaMemAccessFlagsProtReadWrite};
  TRY(cudaDeviceGetDefaultMemPool(&pool, 0));
  TRY(cudaDeviceGetMemPool(&pool, 0));
  TRY(cudaDeviceSetMemPool(0, pool));
  TRY(cudaMallocAsync(&pointer, 4, s));
  TRY(cudaMallocFromPoolAsync(&pointer, 4, pool, s));
  TRY_AFTER(cudaMallocAsync(&pointer, 4, other), cudaFreeAsync(pointer, s));
  TRY(cudaMemPoolCreate(&made, &props));
  TRY_AFTER(cudaMemPoolCreate(&made, &props), cudaMemPoolDestroy(made));
  TRY(cudaMemPoolTrimTo(pool, 0));
  TRY(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &size));
  TRY(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &size));
  TRY(cudaMemPoolSetAccess(pool, &access, 1));
  TRY(cudaDeviceGetGraphMemAttribute(0, cudaGraphMemAttrUsedMemHigh, &size));
  TRY(cudaDeviceGraphMemTrim(0));
}

static void transferCalls() {
  cudaMemcpy3DParms box = {};
  box.srcPtr = make_cudaPitchedPtr(pinned, 16, 16, 2);
  box.dstPtr = make_cudaPitchedPtr(device, 16, 16, 2);
  box.extent = make_cudaExtent(4, 2, 2);
  box.kind = kAny;
  TRY(cudaMemcpy(device, pageable, 4, kAny));
  TRY(cudaMemcpy(pageable, device, 4, kAny));
  TRY(cudaMemcpy(pageable, pageable + 8, 4, kAny));
  TRY(cudaMemcpyAsync(device, pinned, 4, kAny, s));
  TRY(cudaMemcpyAsync(device, pinned, 0, kAny, s));
  TRY(cudaMemcpyAsync(device, pageable, 4, kAny, s));
  TRY(cudaMemcpyAsync(pageable, device, 4, kAny, s));
  TRY(cudaMemcpyAsync(pageable, pageable + 8, 4, kAny, s));
  TRY(cudaMemcpyPeer(device, 0, (char *)device + 8, 0, 4));
  TRY(cudaMemcpyPeerAsync(device, 0, (char *)device + 8, 0, 4, s));
  TRY(cudaMemcpy2D(device, 16, pinned, 16, 4, 2, kAny));
  TRY(cudaMemcpy2DAsync(device, 16, pinned, 16, 4, 2, kAny, s));
  TRY(cudaMemcpy3D(&box));
  TRY(cudaMemcpy3DAsync(&box, s));
  TRY(cudaMemcpyToSymbol(variable, pinned, 4));
  TRY(cudaMemcpyToSymbolAsync(variable, pinned, 4, 0, kAny, s));
  TRY(cudaMemcpyFromSymbol(pinned, variable, 4));
  TRY(cudaMemcpyFromSymbolAsync(pinned, variable, 4, 0, kAny, s));
  TRY(cudaMemset(device, 0, 4));
  TRY(cudaMemsetAsync(device, 0, 4, s));
  TRY(cudaMemsetAsync(device, 0, 0, s));
  TRY(cudaMemset2D(device, 16, 0, 4, 2));
  TRY(cudaMemset2DAsync(device, 16, 0, 4, 2, s));
  TRY(cudaMemset3D(box.dstPtr, 0, box.extent));
  TRY(cudaMemset3DAsync(box.dstPtr, 0, box.extent, s));
}

static void arrayCalls() {
  cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaArray_t array, made;
  cudaExtent extent;
  cudaTextureObject_t texture;
  cudaSurfaceObject_t surface;
  cudaTextureDesc sampling = {};
  cudaResourceDesc resource = {};
  CHECK(cudaMallocArray(&array, &format, 4, 4, cudaArraySurfaceLoadStore));
  resource.res.array.array = array;
  TRY(cudaMallocArray(&made, &format, 4, 4));
  TRY(cudaMalloc3DArray(&made, &format, make_cudaExtent(4, 4, 4)));
  TRY_AFTER(cudaMallocArray(&made, &format, 4, 4), cudaFreeArray(made));
  TRY(cudaArrayGetInfo(&format, &extent, &flags, array));
  TRY(cudaGetChannelDesc(&format, array));
  TRY(cudaMemcpy2DToArray(array, 0, 0, pinned, 16, 16, 2, kAny));
  TRY(cudaMemcpy2DToArrayAsync(array, 0, 0, pinned, 16, 16, 2, kAny, s));
  TRY(cudaMemcpy2DFromArray(pinned, 16, array, 0, 0, 16, 2, kAny));
  TRY(cudaMemcpy2DFromArrayAsync(pinned, 16, array, 0, 0, 16, 2, kAny, s));
  TRY(cudaMemcpy2DArrayToArray(array, 0, 0, array, 0, 2, 16, 2));
  TRY(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  TRY(cudaGetTextureObjectTextureDesc(&sampling, texture));
  TRY_AFTER(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr),
            cudaDestroyTextureObject(texture));
  TRY(cudaCreateSurfaceObject(&surface, &resource));
  TRY_AFTER(cudaCreateSurfaceObject(&surface, &resource), cudaDestroySurfaceObject(surface));
}

static void streamCalls() {
  cudaStream_t made;
  cudaEvent_t event, start;
  cudaStreamAttrValue value = {};
  cudaStreamCaptureStatus status;
  unsigned long long id;
  float ms;
  CHECK(cudaEventCreate(&start));
  CHECK(cudaEventRecord(start, other));
  TRY(cudaStreamCreate(&made));
  TRY_AFTER(cudaStreamCreate(&made), cudaStreamDestroy(made));
  TRY(cudaStreamSynchronize(s));
  TRY(cudaStreamQuery(s));
  TRY(cudaStreamAddCallback(s, [](cudaStream_t, cudaError_t, void *) {}, nullptr, 0));
  TRY(cudaLaunchHostFunc(s, [](void *) {}, nullptr));
  TRY(cudaStreamGetFlags(s, &flags));
  TRY(cudaStreamGetPriority(s, &number));
  TRY(cudaStreamGetId(s, &id));
  TRY(cudaStreamGetDevice(s, &number));
  TRY(cudaStreamGetAttribute(s, cudaStreamAttributePriority, &value));
  TRY(cudaStreamSetAttribute(s, cudaStreamAttributePriority, &value));
  TRY(cudaStreamCopyAttributes(s, other));
  TRY(cudaStreamIsCapturing(s, &status));
  TRY(cudaStreamGetCaptureInfo(s, &status));
  TRY(cudaStreamUpdateCaptureDependencies(s, nullptr, nullptr, 0, 0));
  TRY(cudaEventCreate(&event));
  TRY_AFTER(cudaEventCreate(&event), cudaEventDestroy(event));
  TRY_AFTER(cudaEventCreate(&event), cudaEventRecord(event, s));
  TRY_AFTER(cudaEventCreate(&event), cudaEventRecordWithFlags(event, s, cudaEventRecordExternal));
  TRY_AFTER(cudaEventCreate(&event), cudaStreamWaitEvent(s, event));
  TRY(cudaEventQuery(event));
  TRY(cudaEventSynchronize(event));
  TRY(cudaStreamWaitEvent(s, start));
  TRY(cudaStreamWaitEvent(s, start, cudaEventWaitExternal));
  TRY(cudaEventQuery(start));
  TRY(cudaEventSynchronize(start));
  TRY(cudaEventElapsedTime(&ms, start, start));
  TRY((cudaEventRecord(event, s), cudaEventQuery(event)));
  TRY((cudaEventRecord(event, s), cudaEventSynchronize(event)));
  TRY((cudaEventRecord(event, s), cudaEventElapsedTime(&ms, start, event)));
}

static void kernelCalls() {
  cudaFuncAttributes attributes;
  cudaFunction_t function;
  TRY(cudaLaunchKernel(kernel, 1, 1, nullptr, 0, s));
  TRY(cudaLaunchKernel(kernel, 1, 1, nullptr, 1 << 20, s));
  TRY(cudaLaunchCooperativeKernel(kernel, 1, 1, nullptr, 0, s));
  TRY(cudaFuncGetAttributes(&attributes, kernel));
  TRY(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, 1024));
  TRY(cudaFuncSetCacheConfig(kernel, cudaFuncCachePreferNone));
  TRY(cudaGetFuncBySymbol(&function, kernel));
  TRY(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&number, kernel, 32, 0));
}

static void graphCalls() {
  cudaGraph_t graph, made;
  cudaGraphNode_t node;
  cudaGraphExec_t exec, spare;
  cudaGraphExecUpdateResultInfo update;
  const cudaKernelNodeParams params = {(void *)work, dim3(1), dim3(1), 0, nullptr, nullptr};
  CHECK(cudaGraphCreate(&graph, 0));
  CHECK(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &params));
  CHECK(cudaGraphInstantiate(&exec, graph, 0));
  TRY(cudaGraphClone(&made, graph));
  TRY_AFTER(cudaGraphCreate(&made, 0), cudaGraphDestroy(made));
  TRY(cudaGraphInstantiate(&spare, graph, 0));
  TRY_AFTER(cudaGraphInstantiate(&spare, graph, 0), cudaGraphExecDestroy(spare));
  TRY(cudaGraphUpload(exec, s));
  TRY(cudaGraphLaunch(exec, s));
  TRY(cudaGraphExecUpdate(exec, graph, &update));
  TRY(cudaGraphExecKernelNodeSetParams(exec, node, &params));
}

int main() {
  CHECK(cudaStreamCreateWithFlags(&captured, cudaStreamNonBlocking));
  CHECK(cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking));
  CHECK(cudaStreamCreate(&blocking));
  CHECK(cudaMalloc(&device, 256));
  CHECK(cudaMallocHost(&pinned, 256));
  CHECK(cudaMallocManaged(&managed, 256));
  deviceCalls();
  memoryCalls();
  poolCalls();
  transferCalls();
  arrayCalls();
  streamCalls();
  kernelCalls();
  graphCalls();
}
