// Graphs built by hand, updated, nested and with memory of their own; and the rules of capture.
#include "graph_check.h"

static cudaKernelNodeParams appending(const int &digit) {
  static void *arguments[2];
  arguments[0] = &number;
  arguments[1] = (void *)&digit;
  cudaKernelNodeParams params = {};
  params.func = (void *)append;
  params.gridDim = params.blockDim = dim3(1);
  params.kernelParams = arguments;
  return params;
}

static void explicitGraph() {
  cudaGraph_t graph, clone, outer;
  cudaGraphExec_t exec;
  CHECK(cudaGraphCreate(&graph, 0));
  cudaGraphNode_t last = addAppend(graph, 3), first = addAppend(graph, 1), child;
  cudaGraphNode_t middle = addAppend(graph, 2, first);
  CHECK(cudaGraphAddDependencies(graph, &middle, &last, nullptr, 1));
  SHOW(cudaGraphAddDependencies(graph, &middle, &last, nullptr, 1));
  size_t roots = 0;
  CHECK(cudaGraphGetRootNodes(graph, nullptr, &roots));
  printf("%zu root\n", roots);
  CHECK(cudaGraphInstantiate(&exec, graph, 0));
  run("edges, not creation, give the order", exec);

  const int seven = 7, eight = 8;
  cudaKernelNodeParams params = appending(seven);
  CHECK(cudaGraphExecKernelNodeSetParams(exec, middle, &params));
  run("executable changed", exec);
  params = appending(eight);
  CHECK(cudaGraphKernelNodeSetParams(first, &params));
  run("graph changed", exec);
  CHECK(cudaGraphKernelNodeGetParams(last, &params));
  printf("last appends %d\n", *(int *)params.kernelParams[1]);
  CHECK(cudaGraphClone(&clone, graph));
  cudaGraphExecUpdateResultInfo update;
  CHECK(cudaGraphExecUpdate(exec, clone, &update));
  run("updated", exec);
  addAppend(clone, 9);
  SHOW(cudaGraphExecUpdate(exec, clone, &update));
  printf("because %d\n", update.result);

  CHECK(cudaGraphCreate(&outer, 0));
  CHECK(cudaGraphAddChildGraphNode(&child, outer, nullptr, 0, graph));
  addAppend(outer, 5, child);
  CHECK(cudaGraphInstantiate(&exec, outer, 0));
  run("nested", exec);

  CHECK(cudaGraphAddDependencies(graph, &last, &first, nullptr, 1));
  SHOW(cudaGraphInstantiate(&exec, graph, 0));
}

static void graphMemory() {
  cudaGraph_t graph;
  cudaGraphExec_t exec;
  int *scratch;
  CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  CHECK(cudaMallocAsync(&scratch, sizeof(int), stream));
  CHECK(cudaMemsetAsync(scratch, 0, sizeof(int), stream));
  append<<<1, 1, 0, stream>>>(scratch, 4);
  CHECK(cudaMemcpyAsync(number, scratch, sizeof(int), cudaMemcpyDeviceToDevice, stream));
  CHECK(cudaFreeAsync(scratch, stream));
  CHECK(cudaStreamEndCapture(stream, &graph));
  CHECK(cudaGraphInstantiate(&exec, graph, 0));
  CHECK(cudaGraphDestroy(graph));
  run("own memory", exec);
  run("own memory again", exec);
  CHECK(cudaGraphExecDestroy(exec));
}

template <class Body> void capture(const char *what, cudaStreamCaptureMode mode, Body body) {
  cudaGraph_t graph;
  CHECK(cudaStreamBeginCapture(stream, mode));
  append<<<1, 1, 0, stream>>>(number, 1);
  const cudaError_t during = body();
  const cudaError_t end = cudaStreamEndCapture(stream, &graph);
  printf("%s: %s, then %s\n", what, cudaGetErrorName(during), cudaGetErrorName(end));
  CHECK(cudaStreamSynchronize(stream));
}

static void captureRules() {
  const cudaStreamCaptureMode global = cudaStreamCaptureModeGlobal;
  cudaGraph_t graph;
  cudaStream_t side;
  cudaEvent_t event;
  void *pointer;
  CHECK(cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking));
  CHECK(cudaEventCreate(&event));
  SHOW(cudaStreamBeginCapture(cudaStreamLegacy, global));
  SHOW(cudaStreamEndCapture(stream, &graph));
  capture("begin twice", global, [&] { return cudaStreamBeginCapture(stream, global); });
  capture("synchronise", global, [] { return cudaStreamSynchronize(stream); });
  capture("synchronise the device", global, [] { return cudaDeviceSynchronize(); });
  capture("legacy stream", global, [] { return cudaMemsetAsync(number, 0, 4); });
  capture("allocate", global, [&] { return cudaMalloc(&pointer, 4); });
  capture("allocate, relaxed", cudaStreamCaptureModeRelaxed,
          [&] { return cudaMalloc(&pointer, 4); });
  capture("query an event", global, [&] {
    CHECK(cudaEventRecord(event, stream));
    return cudaEventQuery(event);
  });
  capture("wait for outside work", global, [&] {
    CHECK(cudaEventRecord(event, side));
    return cudaStreamWaitEvent(stream, event);
  });
  capture("fork without work", global, [&] {
    CHECK(cudaEventRecord(event, stream));
    return cudaStreamWaitEvent(side, event);
  });
  capture("fork without a join", global, [&] {
    CHECK(cudaEventRecord(event, stream));
    CHECK(cudaStreamWaitEvent(side, event));
    return cudaMemsetAsync(number, 0, 4, side);
  });
}

int main() {
  setUp();
  explicitGraph();
  graphMemory();
  captureRules();
}
