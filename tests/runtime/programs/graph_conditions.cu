// Conditional nodes: if, if-else, switch and nested loops, and what they refuse.
#include "graph_check.h"

__global__ void choose(cudaGraphConditionalHandle handle, const unsigned *value) {
  cudaGraphSetConditional(handle, *value);
}

/// Goes on until it has run `times` times, and then starts over.
__global__ void repeat(cudaGraphConditionalHandle handle, int *count, int times) {
  *count = (*count + 1) % times;
  cudaGraphSetConditional(handle, *count != 0);
}

static cudaGraphConditionalHandle newHandle(cudaGraph_t graph, unsigned value = 0) {
  cudaGraphConditionalHandle handle;
  CHECK(cudaGraphConditionalHandleCreate(&handle, graph, value, cudaGraphCondAssignDefault));
  return handle;
}

static cudaGraphNode_t conditional;
static cudaGraph_t *bodies;

static cudaError_t addConditional(cudaGraph_t graph, cudaGraphConditionalHandle handle,
                                  cudaGraphConditionalNodeType type, unsigned size,
                                  cudaGraphNode_t after = nullptr) {
  cudaGraphNodeParams params = {cudaGraphNodeTypeConditional};
  params.conditional.handle = handle;
  params.conditional.type = type;
  params.conditional.size = size;
  const cudaError_t status = cudaGraphAddNode(&conditional, graph, after ? &after : nullptr,
                                              nullptr, after != nullptr, &params);
  bodies = params.conditional.phGraph_out;
  return status;
}

/// Adds what `launch` launches to the graph, and returns its last node.
template <class Launch>
cudaGraphNode_t add(cudaGraph_t graph, cudaGraphNode_t after, Launch launch) {
  CHECK(cudaStreamBeginCaptureToGraph(stream, graph, after ? &after : nullptr, nullptr,
                                      after != nullptr, cudaStreamCaptureModeGlobal));
  launch();
  cudaStreamCaptureStatus status;
  const cudaGraphNode_t *frontier;
  size_t count;
  CHECK(cudaStreamGetCaptureInfo(stream, &status, nullptr, nullptr, &frontier, nullptr, &count));
  const cudaGraphNode_t last = frontier[0];
  CHECK(cudaStreamEndCapture(stream, &graph));
  return last;
}

static void branch(const char *what, cudaGraphConditionalNodeType type, unsigned size) {
  cudaGraph_t graph = newGraph();
  const cudaGraphConditionalHandle handle = newHandle(graph);
  unsigned *value = zeros<unsigned>(1);
  cudaGraphNode_t first = add(graph, nullptr, [&] { choose<<<1, 1, 0, stream>>>(handle, value); });
  CHECK(addConditional(graph, handle, type, size, first));
  for (unsigned body = 0; body < size; ++body)
    addAppend(bodies[body], body + 1);
  addAppend(graph, 9, conditional);
  cudaGraphExec_t exec = instantiated(graph);
  for (unsigned choice = 0; choice < 4; ++choice) {
    CHECK(cudaMemcpy(value, &choice, sizeof choice, cudaMemcpyHostToDevice));
    run(what, exec);
  }
}

static void nestedLoops() {
  cudaGraph_t graph = newGraph();
  int *counts = zeros<int>(2);
  unsigned *yes = zeros<unsigned>(1);
  CHECK(cudaMemset(yes, 1, 1));
  const cudaGraphConditionalHandle outer = newHandle(graph, 1);
  CHECK(addConditional(graph, outer, cudaGraphCondTypeWhile, 1));
  cudaGraph_t body = bodies[0];
  const cudaGraphConditionalHandle inner = newHandle(body);
  cudaGraphNode_t start = add(body, nullptr, [&] {
    choose<<<1, 1, 0, stream>>>(inner, yes);
    repeat<<<1, 1, 0, stream>>>(outer, counts, 2);
  });
  CHECK(addConditional(body, inner, cudaGraphCondTypeWhile, 1, start));
  add(bodies[0], nullptr, [&] { repeat<<<1, 1, 0, stream>>>(inner, counts + 1, 3); });
  cudaGraphNode_t digit = addAppend(bodies[0], 1);
  addAppend(body, 2, conditional);
  cudaGraphExec_t exec = instantiated(graph);
  run("nested loops", exec);
  int seven = 7;
  void *arguments[] = {&number, &seven};
  const cudaKernelNodeParams params = {(void *)append, dim3(1), dim3(1), 0, arguments, nullptr};
  SHOW(cudaGraphExecKernelNodeSetParams(exec, digit, &params));
  CHECK(cudaGraphDestroy(graph));
  run("again", exec);
}

static void refusals() {
  cudaGraph_t graph = newGraph(), clone;
  cudaGraphExec_t exec;
  cudaGraphNode_t node;
  cudaGraphConditionalHandle handle = newHandle(graph), another;
  SHOW(cudaGraphConditionalHandleCreate(&another, graph, 0, 2));
  SHOW(cudaGraphInstantiate(&exec, graph, 0));
  SHOW(addConditional(graph, handle, cudaGraphCondTypeIf, 0));
  SHOW(addConditional(graph, handle, cudaGraphCondTypeIf, 3));
  SHOW(addConditional(graph, handle, cudaGraphCondTypeWhile, 2));
  SHOW(addConditional(graph, handle, cudaGraphCondTypeIf, 1));
  cudaGraph_t body = bodies[0];
  SHOW(addConditional(graph, handle, cudaGraphCondTypeIf, 1));
  SHOW(cudaGraphClone(&clone, graph));
  SHOW(cudaGraphAddChildGraphNode(&node, newGraph(), nullptr, 0, graph));
  SHOW(cudaGraphInstantiate(&exec, graph, 0));
  cudaGraphExecUpdateResultInfo update;
  SHOW(cudaGraphExecUpdate(exec, graph, &update));
  cudaGraphExec_t second;
  SHOW(cudaGraphInstantiate(&second, graph, 0));
  CHECK(cudaGraphExecDestroy(exec));
  const cudaHostNodeParams call = {[](void *) {}, nullptr};
  SHOW(cudaGraphAddHostNode(&node, body, nullptr, 0, &call));
  SHOW(cudaGraphInstantiate(&exec, graph, 0));
  SHOW(addConditional(newGraph(), newHandle(newGraph()), cudaGraphCondTypeIf, 1));
  SHOW(cudaGraphDestroy(body));
}

int main() {
  setUp();
  branch("if", cudaGraphCondTypeIf, 1);
  branch("if-else", cudaGraphCondTypeIf, 2);
  branch("switch", cudaGraphCondTypeSwitch, 3);
  nestedLoops();
  refusals();
}
