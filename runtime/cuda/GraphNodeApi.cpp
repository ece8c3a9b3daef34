// Adding nodes, and setting their parameters.

#include "runtime/cuda/NodeParams.h"

using namespace vx::cuda;

namespace {

Graph *copyForEmbedding(Graphs &graphs, cudaGraph_t child) {
  require(!isUnique(graphs.graphs[child]), cudaErrorNotSupported);
  return graphs.clone(*child);
}

cudaError_t addChild(const NewNode &node, cudaGraph_t child,
                     int ownership = cudaGraphChildGraphOwnershipClone) {
  return api([&](Call &call) {
    require(ownership == cudaGraphChildGraphOwnershipClone, cudaErrorNotSupported);
    Graphs &graphs = call.context.graphs;
    Graph *copy = copyForEmbedding(graphs, child);
    try {
      giveBody(insert(call.context, node, ChildGraph{}), copy);
    } catch (const Error &) {
      graphs.destroy(copy);
      throw;
    }
  });
}

cudaError_t replaceChild(cudaGraphNode_t node, cudaGraph_t child) {
  return api([&](Call &call) {
    taskOf<ChildGraph>(call.context, node);
    require(!isBeingCaptured(*node->bodies.front()), cudaErrorIllegalState);
    Graph *copy = copyForEmbedding(call.context.graphs, child);
    call.context.graphs.destroy(std::exchange(node->bodies, {}).front());
    giveBody(*node, copy);
  });
}

/// For both versions of the parameters.
template <class Params> cudaError_t addAllocation(const NewNode &node, Params *params) {
  return api([&](Call &call) {
    graphOf(call.context, node);
    const MemoryBirth birth = makeMemoryBirth(
        call.context, {node.dependencies, node.dependencyCount}, required(params).bytesize);
    insert(call.context, node, birth);
    params->dptr = birth.pointer;
  });
}

cudaError_t addFree(const NewNode &node, void *pointer) {
  return addNode(node, [&](Context &context) { return makeMemoryDeath(context, pointer, true); });
}

/// It may be the graph's own, or that of a graph around it.
std::shared_ptr<Condition> findCondition(const Graph &graph, cudaGraphConditionalHandle handle) {
  if (const auto found = graph.conditions.find(handle); found != graph.conditions.end())
    return found->second;
  return findCondition(*required(graph.owner).graph, handle);
}

cudaError_t addConditional(const NewNode &node, cudaConditionalNodeParams &params) {
  return api([&](Call &call) {
    constexpr std::pair<int, unsigned> kMostBodies[] = {
        {cudaGraphCondTypeIf, 2}, {cudaGraphCondTypeWhile, 1}, {cudaGraphCondTypeSwitch, INT_MAX}};
    require(params.size > 0 && params.size <= lookUp(kMostBodies, numberOf(params.type)));
    const auto condition = findCondition(graphOf(call.context, node), params.handle);
    require(!condition->hasNode);
    Node &added = insert(call.context, node, Conditional{condition, params.type});
    condition->hasNode = true;
    while (added.bodies.size() < params.size)
      giveBody(added, call.context.graphs.graphs.add());
    params.phGraph_out = added.bodies.data();
  });
}

bool hasType(const cudaGraphNodeParams *params, cudaGraphNodeType type) {
  return params && numberOf(params->type) == type;
}

} // namespace

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *dependencies, size_t numDependencies,
                                   const cudaKernelNodeParams *params) {
  return addNode({node, graph, dependencies, numDependencies}, recipeFor(params));
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node, const cudaKernelNodeParams *params) {
  return setParams(node, recipeFor(params));
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const cudaKernelNodeParams *params) {
  return setExecParams(exec, node, recipeFor(params));
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *dependencies, size_t numDependencies,
                                   const cudaMemcpy3DParms *params) {
  return addNode({node, graph, dependencies, numDependencies}, recipeFor(params));
}

cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node, const cudaMemcpy3DParms *params) {
  return setParams(node, recipeFor(params));
}

cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const cudaMemcpy3DParms *params) {
  return setExecParams(exec, node, recipeFor(params));
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t *node, cudaGraph_t graph,
                                     const cudaGraphNode_t *dependencies, size_t numDependencies,
                                     void *dst, const void *src, size_t count,
                                     cudaMemcpyKind kind) {
  return addNode({node, graph, dependencies, numDependencies}, copying(dst, src, count, kind));
}

cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void *dst, const void *src,
                                           size_t count, cudaMemcpyKind kind) {
  return setParams(node, copying(dst, src, count, kind));
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t exec, cudaGraphNode_t node,
                                               void *dst, const void *src, size_t count,
                                               cudaMemcpyKind kind) {
  return setExecParams(exec, node, copying(dst, src, count, kind));
}

cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t *node, cudaGraph_t graph,
                                           const cudaGraphNode_t *dependencies,
                                           size_t numDependencies, const void *symbol,
                                           const void *src, size_t count, size_t offset,
                                           cudaMemcpyKind kind) {
  return addNode({node, graph, dependencies, numDependencies},
                 copyingToSymbol(symbol, src, count, offset, kind));
}

cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, const void *symbol,
                                                 const void *src, size_t count, size_t offset,
                                                 cudaMemcpyKind kind) {
  return setParams(node, copyingToSymbol(symbol, src, count, offset, kind));
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                     const void *symbol, const void *src,
                                                     size_t count, size_t offset,
                                                     cudaMemcpyKind kind) {
  return setExecParams(exec, node, copyingToSymbol(symbol, src, count, offset, kind));
}

cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t *node, cudaGraph_t graph,
                                             const cudaGraphNode_t *dependencies,
                                             size_t numDependencies, void *dst, const void *symbol,
                                             size_t count, size_t offset, cudaMemcpyKind kind) {
  return addNode({node, graph, dependencies, numDependencies},
                 copyingFromSymbol(dst, symbol, count, offset, kind));
}

cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void *dst,
                                                   const void *symbol, size_t count, size_t offset,
                                                   cudaMemcpyKind kind) {
  return setParams(node, copyingFromSymbol(dst, symbol, count, offset, kind));
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                       void *dst, const void *symbol, size_t count,
                                                       size_t offset, cudaMemcpyKind kind) {
  return setExecParams(exec, node, copyingFromSymbol(dst, symbol, count, offset, kind));
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *dependencies, size_t numDependencies,
                                   const cudaMemsetParams *params) {
  return addNode({node, graph, dependencies, numDependencies}, recipeFor(params));
}

cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node, const cudaMemsetParams *params) {
  return setParams(node, recipeFor(params));
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const cudaMemsetParams *params) {
  return setExecParams(exec, node, recipeFor(params));
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                 const cudaGraphNode_t *dependencies, size_t numDependencies,
                                 const cudaHostNodeParams *params) {
  return addNode({node, graph, dependencies, numDependencies}, recipeFor(params));
}

cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node, const cudaHostNodeParams *params) {
  return setParams(node, recipeFor(params));
}

cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                           const cudaHostNodeParams *params) {
  return setExecParams(exec, node, recipeFor(params));
}

cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                        const cudaGraphNode_t *dependencies, size_t numDependencies,
                                        cudaEvent_t event) {
  return addNode({node, graph, dependencies, numDependencies}, recording(event));
}

cudaError_t cudaGraphEventRecordNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
  return setParams(node, recording(event));
}

cudaError_t cudaGraphExecEventRecordNodeSetEvent(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                 cudaEvent_t event) {
  return setExecParams(exec, node, recording(event));
}

cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                      const cudaGraphNode_t *dependencies, size_t numDependencies,
                                      cudaEvent_t event) {
  return addNode({node, graph, dependencies, numDependencies}, awaiting(event));
}

cudaError_t cudaGraphEventWaitNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
  return setParams(node, awaiting(event));
}

cudaError_t cudaGraphExecEventWaitNodeSetEvent(cudaGraphExec_t exec, cudaGraphNode_t node,
                                               cudaEvent_t event) {
  return setExecParams(exec, node, awaiting(event));
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                  const cudaGraphNode_t *dependencies, size_t numDependencies) {
  return addNode({node, graph, dependencies, numDependencies}, [](Context &) { return Nothing{}; });
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                       const cudaGraphNode_t *dependencies, size_t numDependencies,
                                       cudaGraph_t childGraph) {
  return addChild({node, graph, dependencies, numDependencies}, childGraph);
}

cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                     const cudaGraphNode_t *dependencies, size_t numDependencies,
                                     cudaMemAllocNodeParams *params) {
  return addAllocation({node, graph, dependencies, numDependencies}, params);
}

cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                    const cudaGraphNode_t *dependencies, size_t numDependencies,
                                    void *devPtr) {
  return addFree({node, graph, dependencies, numDependencies}, devPtr);
}

cudaError_t cudaGraphAddNode_v2(cudaGraphNode_t *node, cudaGraph_t graph,
                                const cudaGraphNode_t *dependencies,
                                const cudaGraphEdgeData *edgeData, size_t numDependencies,
                                cudaGraphNodeParams *params) {
  const NewNode added{node, graph, dependencies, numDependencies, edgeData};
  if (hasType(params, cudaGraphNodeTypeGraph))
    return addChild(added, params->graph.graph, numberOf(params->graph.ownership));
  if (hasType(params, cudaGraphNodeTypeMemAlloc))
    return addAllocation(added, &params->alloc);
  if (hasType(params, cudaGraphNodeTypeMemFree))
    return addFree(added, params->free.dptr);
  if (hasType(params, cudaGraphNodeTypeConditional))
    return addConditional(added, params->conditional);
  return addNode(added, recipeFor(params));
}

cudaError_t cudaGraphAddNode(cudaGraphNode_t *node, cudaGraph_t graph,
                             const cudaGraphNode_t *dependencies, size_t numDependencies,
                             cudaGraphNodeParams *params) {
  return cudaGraphAddNode_v2(node, graph, dependencies, nullptr, numDependencies, params);
}

cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, cudaGraphNodeParams *params) {
  if (hasType(params, cudaGraphNodeTypeGraph))
    return replaceChild(node, params->graph.graph);
  return setParams(node, recipeFor(params));
}

cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                       cudaGraphNodeParams *params) {
  if (hasType(params, cudaGraphNodeTypeGraph))
    return cudaGraphExecChildGraphNodeSetParams(exec, node, params->graph.graph);
  return setExecParams(exec, node, recipeFor(params));
}

cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle *handle, cudaGraph_t graph,
                                             unsigned defaultLaunchValue, unsigned flags) {
  return api([&](Call &call) {
    require(handle != nullptr);
    requireOnly(flags, cudaGraphCondAssignDefault);
    Graph &known = call.context.graphs.graphs[graph];
    const auto condition = std::make_shared<Condition>();
    condition->buffer =
        acquire<BufferRef>(vx_buffer_release, vx_buffer_create, call.context.device,
                           sizeof *condition->word, VX_MEM_READ_WRITE | VX_MEM_HOST);
    uint64_t address = 0;
    check(vx_buffer_address(condition->buffer.get(), &address));
    condition->word = reinterpret_cast<uint32_t *>(address);
    *condition->word = defaultLaunchValue;
    if (flags == cudaGraphCondAssignDefault)
      condition->atLaunch = defaultLaunchValue;
    known.conditions[address] = condition;
    *handle = address;
  });
}
