// flags: -lcuda
// Graphs and captures through the driver API. The results follow from the digits that are appended.
#include "graph_check.h"

#include <cuda.h>

#define DRIVER(call) CHECK((cudaError_t)(call))

__global__ void goOnBelow(cudaGraphConditionalHandle handle, const int *number, int limit) {
  cudaGraphSetConditional(handle, *number < limit);
}

static CUcontext context;

static void builtByHand() {
  CUgraph graph;
  CUgraphNode birth, in, kernel, out, death;
  DRIVER(cuGraphCreate(&graph, 0));
  CUDA_MEM_ALLOC_NODE_PARAMS memory = {};
  memory.poolProps.allocType = CU_MEM_ALLOCATION_TYPE_PINNED;
  memory.poolProps.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  memory.bytesize = sizeof(int);
  DRIVER(cuGraphAddMemAllocNode(&birth, graph, nullptr, 0, &memory));

  static const int box[2][2][2] = {{{1, 2}, {3, 4}}, {{5, 6}, {7, 8}}};
  CUDA_MEMCPY3D copy = {};
  copy.srcMemoryType = CU_MEMORYTYPE_HOST;
  copy.srcHost = box;
  copy.srcPitch = sizeof box[0][0];
  copy.srcHeight = 2;
  copy.srcZ = copy.srcY = copy.Height = copy.Depth = 1;
  copy.dstMemoryType = CU_MEMORYTYPE_DEVICE;
  copy.dstDevice = memory.dptr;
  copy.WidthInBytes = sizeof(int);
  DRIVER(cuGraphAddMemcpyNode(&in, graph, &birth, 1, &copy, context));

  int digit = 2;
  void *arguments[] = {&memory.dptr, &digit};
  CUDA_KERNEL_NODE_PARAMS launch = {nullptr, 1, 1, 1, 1, 1, 1, 0, arguments}, got;
  CHECK(cudaGetFuncBySymbol(&launch.func, (void *)append));
  DRIVER(cuGraphAddKernelNode(&kernel, graph, &in, 1, &launch));
  DRIVER(cuGraphKernelNodeGetParams(kernel, &got));
  printf("the same kernel %d, with %d\n", got.func == launch.func, *(int *)got.kernelParams[1]);

  CUgraphNodeParams back = {CU_GRAPH_NODE_TYPE_MEMCPY};
  back.memcpy.copyCtx = context;
  CUDA_MEMCPY3D &result = back.memcpy.copyParams;
  result.srcMemoryType = result.dstMemoryType = CU_MEMORYTYPE_DEVICE;
  result.srcDevice = memory.dptr;
  result.dstDevice = (CUdeviceptr)number;
  result.WidthInBytes = sizeof(int);
  result.Height = result.Depth = 1;
  DRIVER(cuGraphAddNode(&out, graph, &kernel, 1, &back));
  DRIVER(cuGraphMemcpyNodeGetParams(out, &result));
  printf("a copy of %zu bytes\n", result.WidthInBytes);
  DRIVER(cuGraphAddMemFreeNode(&death, graph, &out, 1, memory.dptr));

  CUgraphExec exec;
  DRIVER(cuGraphInstantiate(&exec, graph, 0));
  run("by hand", exec);
  copy.srcZ = 0;
  digit = 9;
  DRIVER(cuGraphExecMemcpyNodeSetParams(exec, in, &copy, context));
  DRIVER(cuGraphExecKernelNodeSetParams(exec, kernel, &launch));
  run("changed", exec);
  DRIVER(cuGraphExecDestroy(exec));
  DRIVER(cuGraphDestroy(graph));
}

static void capturedLoop() {
  CUgraph graph;
  CUgraphNode fill, loop;
  DRIVER(cuGraphCreate(&graph, 0));
  const CUDA_MEMSET_NODE_PARAMS start = {(CUdeviceptr)number, 0, 5, sizeof(int), 1, 1};
  DRIVER(cuGraphAddMemsetNode(&fill, graph, nullptr, 0, &start, context));
  CUgraphNodeParams params = {CU_GRAPH_NODE_TYPE_CONDITIONAL};
  CUDA_CONDITIONAL_NODE_PARAMS &conditional = params.conditional;
  DRIVER(cuGraphConditionalHandleCreate(&conditional.handle, graph, context, 1,
                                        CU_GRAPH_COND_ASSIGN_DEFAULT));
  conditional.type = CU_GRAPH_COND_TYPE_WHILE;
  conditional.size = 1;
  conditional.ctx = context;
  DRIVER(cuGraphAddNode(&loop, graph, &fill, 1, &params));

  CUgraph body = conditional.phGraph_out[0];
  CUstreamCaptureStatus status;
  DRIVER(cuStreamBeginCaptureToGraph(stream, body, nullptr, nullptr, 0,
                                     CU_STREAM_CAPTURE_MODE_GLOBAL));
  append<<<1, 1, 0, stream>>>(number, 1);
  goOnBelow<<<1, 1, 0, stream>>>(conditional.handle, number, 1000);
  DRIVER(cuStreamIsCapturing(stream, &status));
  printf("capturing %d\n", status == CU_STREAM_CAPTURE_STATUS_ACTIVE);
  DRIVER(cuStreamEndCapture(stream, &body));

  CUgraphExec exec;
  CUDA_GRAPH_INSTANTIATE_PARAMS options = {};
  DRIVER(cuGraphInstantiateWithParams(&exec, graph, &options));
  DRIVER(cuGraphLaunch(exec, stream));
  // The launch outlives both.
  DRIVER(cuGraphExecDestroy(exec));
  DRIVER(cuGraphDestroy(graph));
  printf("loop: %d\n", fetch(number));
}

int main() {
  setUp();
  DRIVER(cuInit(0));
  DRIVER(cuCtxGetCurrent(&context));
  builtByHand();
  capturedLoop();
}
