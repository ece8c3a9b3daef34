// A graph's allocations: which share an address, and what a graph that has them cannot do.
#include "graph_check.h"

static cudaGraphNode_t addAllocation(cudaGraph_t graph, void **memory, cudaGraphNode_t after) {
  cudaMemAllocNodeParams params = {};
  params.poolProps.allocType = cudaMemAllocationTypePinned;
  params.poolProps.location.type = cudaMemLocationTypeDevice;
  params.bytesize = 4 << 20;
  cudaGraphNode_t node;
  CHECK(
      cudaGraphAddMemAllocNode(&node, graph, after ? &after : nullptr, after != nullptr, &params));
  *memory = params.dptr;
  return node;
}

static void reuse() {
  cudaGraph_t graph = newGraph();
  void *first, *beside, *later, *freed;
  cudaGraphNode_t birth = addAllocation(graph, &first, nullptr), death, node;
  CHECK(cudaGraphAddMemFreeNode(&death, graph, &birth, 1, first));
  SHOW(cudaGraphAddMemFreeNode(&node, graph, &death, 1, first));
  addAllocation(graph, &beside, birth);
  addAllocation(graph, &later, addAppend(graph, 1, death));
  printf("beside the free %d, after it %d\n", beside == first, later == first);
  cudaMemAllocNodeParams params;
  CHECK(cudaGraphMemAllocNodeGetParams(birth, &params));
  CHECK(cudaGraphMemFreeNodeGetParams(death, &freed));
  printf("%zu bytes, %d %d\n", params.bytesize, params.dptr == first, freed == first);
}

static void limits() {
  cudaGraph_t graph = newGraph();
  void *memory;
  cudaGraphNode_t birth = addAllocation(graph, &memory, nullptr), node;
  cudaGraphNode_t kernel = addAppend(graph, 1, birth);
  SHOW(cudaGraphDestroyNode(birth));
  SHOW(cudaGraphDestroyNode(addAppend(graph, 2, kernel)));
  SHOW(cudaGraphRemoveDependencies(graph, &birth, &kernel, nullptr, 1));
  SHOW(cudaGraphAddChildGraphNode(&node, newGraph(), nullptr, 0, graph));
  SHOW(cudaGraphAddMemFreeNode(&node, graph, &kernel, 1, number));
  cudaGraphExec_t exec = instantiated(graph);
  cudaGraphExecUpdateResultInfo update;
  SHOW(cudaGraphExecUpdate(exec, graph, &update));
  CHECK(cudaGraphExecDestroy(exec));
  SHOW(cudaGraphInstantiate(&exec, graph, cudaGraphInstantiateFlagAutoFreeOnLaunch));
  SHOW(cudaGraphLaunch(exec, stream));
  SHOW(cudaGraphLaunch(exec, stream));
  CHECK(cudaGraphExecDestroy(exec));
  CHECK(cudaGraphDestroy(graph));
  SHOW(cudaMemset(memory, 0, 4));
  SHOW(cudaFree(memory));
}

static void freeInAnotherGraph() {
  cudaGraph_t allocating = newGraph(), freeing = newGraph();
  void *memory;
  cudaGraphNode_t birth = addAllocation(allocating, &memory, nullptr), node;
  SHOW(cudaGraphAddMemFreeNode(&node, freeing, nullptr, 0, memory));
  SHOW(cudaGraphAddMemFreeNode(&node, freeing, nullptr, 0, memory));
  SHOW(cudaGraphAddMemFreeNode(&node, allocating, &birth, 1, memory));
  cudaGraphExec_t allocate = instantiated(allocating), release = instantiated(freeing);
  SHOW(cudaGraphLaunch(allocate, stream));
  SHOW(cudaGraphLaunch(release, stream));
  SHOW(cudaGraphLaunch(allocate, stream));
  SHOW(cudaGraphLaunch(release, stream));
  SHOW(cudaGraphLaunch(release, stream));
  SHOW(cudaStreamSynchronize(stream));
}

int main() {
  setUp();
  reuse();
  limits();
  freeInAnotherGraph();
}
