// Building graphs, asking about them, and running them.

#include "runtime/cuda/Launch.h"
#include "runtime/cuda/Transfers.h"

#include <ranges>

using namespace vx::cuda;

namespace {

/// In the order of Operation's alternatives.
constexpr cudaGraphNodeType kNodeTypes[] = {
    cudaGraphNodeTypeEmpty,     cudaGraphNodeTypeKernel,    cudaGraphNodeTypeMemcpy,
    cudaGraphNodeTypeMemset,    cudaGraphNodeTypeHost,      cudaGraphNodeTypeEventRecord,
    cudaGraphNodeTypeWaitEvent, cudaGraphNodeTypeMemAlloc,  cudaGraphNodeTypeMemFree,
    cudaGraphNodeTypeGraph,     cudaGraphNodeTypeBatchMemOp};
static_assert(std::size(kNodeTypes) == std::variant_size_v<Task::variant>);

Task operationFor(Context &context, const cudaKernelNodeParams &params) {
  return makeLaunch(context, params, false);
}
Task operationFor(Context &context, const cudaMemcpy3DParms &params) {
  return makeCopy(context, params);
}
Task operationFor(Context &context, const cudaMemsetParams &params) {
  return makeFill(context, params);
}
Task operationFor(Context &, const cudaHostNodeParams &params) { return makeHostCall(params); }

/// The first four parameters of every function that adds a node.
struct NewNode {
  cudaGraphNode_t *handle;
  cudaGraph_t graph;
  const cudaGraphNode_t *dependencies;
  size_t dependencyCount;
};

/// `makeOperation` takes the Context.
template <class MakeOperation>
cudaError_t addNode(const NewNode &node, MakeOperation makeOperation) {
  return api([&](Call &call) {
    require(node.handle && (node.dependencies || node.dependencyCount == 0));
    Graphs &graphs = call.context.graphs;
    Graph &graph = graphs.graphs[node.graph];
    *node.handle = graphs.addNode(graph, {node.dependencies, node.dependencyCount},
                                  makeOperation(call.context));
  });
}

template <class Params> cudaError_t addNodeWith(const NewNode &node, const Params *params) {
  return addNode(node, [&](Context &context) { return operationFor(context, required(params)); });
}

void replace(Task &current, Task replacement) {
  require(current.index() == replacement.index());
  if (const auto *launch = std::get_if<KernelLaunch>(&current))
    std::get<KernelLaunch>(replacement).isCooperative = launch->isCooperative;
  current = std::move(replacement);
}

template <class Params> cudaError_t setParams(cudaGraphNode_t node, const Params *params) {
  return api([&](Call &call) {
    replace(call.context.graphs.nodes[node].task, operationFor(call.context, required(params)));
  });
}

template <class Params>
cudaError_t setExecParams(cudaGraphExec_t handle, cudaGraphNode_t node, const Params *params) {
  return api([&](Call &call) {
    GraphExec &exec = call.context.graphs.executables[handle];
    const auto step = exec.stepOf.find(node);
    require(step != exec.stepOf.end());
    replace(exec.sequence.steps[step->second], operationFor(call.context, required(params)));
  });
}

/// Without an array, gives the count. Otherwise fills the array, padding it with nulls.
template <class Nodes> void listNodes(const Nodes &nodes, cudaGraphNode_t *array, size_t *count) {
  const size_t capacity = required(count);
  *count = array ? std::min(capacity, nodes.size()) : nodes.size();
  if (array)
    std::fill(std::copy_n(nodes.begin(), *count, array), array + capacity, nullptr);
}

cudaError_t changeEdges(cudaGraph_t graph, const cudaGraphNode_t *from, const cudaGraphNode_t *to,
                        size_t count, void (*change)(Node &from, Node &to)) {
  return api([&](Call &call) {
    const Graphs &graphs = call.context.graphs;
    require(graphs.graphs.contains(graph) && (count == 0 || (from && to)));
    for (size_t index = 0; index < count; ++index) {
      require(graphs.nodes[from[index]].graph == graph && graphs.nodes[to[index]].graph == graph);
      change(*from[index], *to[index]);
    }
  });
}

cudaGraphExecUpdateResultInfo compare(const GraphExec &current, const GraphExec &update) {
  if (current.sequence.edges != update.sequence.edges)
    return {cudaGraphExecUpdateErrorTopologyChanged, nullptr, nullptr};
  for (size_t step = 0; step < update.origins.size(); ++step)
    if (current.sequence.steps[step].index() != update.sequence.steps[step].index())
      return {cudaGraphExecUpdateErrorNodeTypeChanged, update.origins[step], nullptr};
  return {cudaGraphExecUpdateSuccess, nullptr, nullptr};
}

} // namespace

cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned flags) {
  return api([&](Call &call) {
    require(graph && flags == 0);
    *graph = call.context.graphs.graphs.add();
  });
}

cudaError_t cudaGraphClone(cudaGraph_t *clone, cudaGraph_t original) {
  return api([&](Call &call) {
    require(clone != nullptr);
    *clone = call.context.graphs.clone(original);
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return api([&](Call &call) { call.context.graphs.destroy(graph); });
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                  const cudaGraphNode_t *dependencies, size_t numDependencies) {
  return addNode({node, graph, dependencies, numDependencies}, [](Context &) { return Nothing{}; });
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *dependencies, size_t numDependencies,
                                   const cudaKernelNodeParams *params) {
  return addNodeWith({node, graph, dependencies, numDependencies}, params);
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *dependencies, size_t numDependencies,
                                   const cudaMemcpy3DParms *params) {
  return addNodeWith({node, graph, dependencies, numDependencies}, params);
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *dependencies, size_t numDependencies,
                                   const cudaMemsetParams *params) {
  return addNodeWith({node, graph, dependencies, numDependencies}, params);
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                 const cudaGraphNode_t *dependencies, size_t numDependencies,
                                 const cudaHostNodeParams *params) {
  return addNodeWith({node, graph, dependencies, numDependencies}, params);
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t *node, cudaGraph_t graph,
                                     const cudaGraphNode_t *dependencies, size_t numDependencies,
                                     void *dst, const void *src, size_t count,
                                     cudaMemcpyKind kind) {
  return addNode({node, graph, dependencies, numDependencies}, [&](Context &context) {
    return makeCopy(context, {dst}, {src}, {count, 1, 1}, kind);
  });
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                       const cudaGraphNode_t *dependencies, size_t numDependencies,
                                       cudaGraph_t childGraph) {
  return addNode({node, graph, dependencies, numDependencies}, [&](Context &context) {
    return instantiate(context.graphs.graphs[childGraph]).sequence;
  });
}

cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                        const cudaGraphNode_t *dependencies, size_t numDependencies,
                                        cudaEvent_t event) {
  return addNode({node, graph, dependencies, numDependencies},
                 [&](Context &context) { return EventRecord{context.events.share(event)}; });
}

cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                      const cudaGraphNode_t *dependencies, size_t numDependencies,
                                      cudaEvent_t event) {
  return addNode({node, graph, dependencies, numDependencies},
                 [&](Context &context) { return EventWait{context.events.share(event)}; });
}

cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                     const cudaGraphNode_t *dependencies, size_t numDependencies,
                                     cudaMemAllocNodeParams *params) {
  return addNode({node, graph, dependencies, numDependencies}, [&](Context &context) {
    MemoryBirth birth = makeMemoryBirth(context, required(params).bytesize);
    params->dptr = birth.pointer;
    return birth;
  });
}

cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                    const cudaGraphNode_t *dependencies, size_t numDependencies,
                                    void *devPtr) {
  return addNode({node, graph, dependencies, numDependencies},
                 [&](Context &context) { return makeMemoryDeath(context, devPtr, true); });
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node) {
  return api([&](Call &call) { call.context.graphs.removeNode(call.context.graphs.nodes[node]); });
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                     const cudaGraphNode_t *to, size_t numDependencies) {
  return changeEdges(graph, from, to, numDependencies, addEdge);
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                        const cudaGraphNode_t *to, size_t numDependencies) {
  return changeEdges(graph, from, to, numDependencies, removeEdge);
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *numNodes) {
  return api(
      [&](Call &call) { listNodes(call.context.graphs.graphs[graph].nodes, nodes, numNodes); });
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *numNodes) {
  return api(
      [&](Call &call) { listNodes(call.context.graphs.graphs[graph].roots, nodes, numNodes); });
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to,
                              size_t *numEdges) {
  return api([&](Call &call) {
    require((from == nullptr) == (to == nullptr));
    const Graph &known = call.context.graphs.graphs[graph];
    if (!from) {
      required(numEdges) = known.edgeCount;
      return;
    }
    std::vector<Node *> sources;
    std::vector<Node *> targets;
    for (Node *node : known.nodes) {
      sources.insert(sources.end(), node->dependencies.begin(), node->dependencies.end());
      targets.resize(sources.size(), node);
    }
    size_t capacity = required(numEdges);
    listNodes(sources, from, &capacity);
    listNodes(targets, to, numEdges);
  });
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType *type) {
  return api([&](Call &call) {
    required(type) = kNodeTypes[call.context.graphs.nodes[node].task.index()];
  });
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                         size_t *numNodes) {
  return api([&](Call &call) {
    listNodes(call.context.graphs.nodes[node].dependencies, nodes, numNodes);
  });
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                           size_t *numNodes) {
  return api([&](Call &call) {
    listNodes(std::views::keys(call.context.graphs.nodes[node].dependents), nodes, numNodes);
  });
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams *params) {
  return api([&](Call &call) {
    Node &known = call.context.graphs.nodes[node];
    KernelLaunch &launch = required(std::get_if<KernelLaunch>(&known.task));
    known.argumentPointers.clear();
    for (const Function::Parameter &parameter : launch.function->parameters)
      known.argumentPointers.push_back(launch.arguments.data() + parameter.offset);
    required(params) = {const_cast<void *>(launch.entry),
                        launch.grid,
                        launch.block,
                        static_cast<unsigned>(launch.sharedBytes),
                        known.argumentPointers.data(),
                        nullptr};
  });
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node, const cudaKernelNodeParams *params) {
  return setParams(node, params);
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const cudaKernelNodeParams *params) {
  return setExecParams(exec, node, params);
}

cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node, const cudaMemcpy3DParms *params) {
  return setParams(node, params);
}

cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const cudaMemcpy3DParms *params) {
  return setExecParams(exec, node, params);
}

cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node, const cudaMemsetParams *params) {
  return setParams(node, params);
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const cudaMemsetParams *params) {
  return setExecParams(exec, node, params);
}

cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node, const cudaHostNodeParams *params) {
  return setParams(node, params);
}

cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                           const cudaHostNodeParams *params) {
  return setExecParams(exec, node, params);
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *exec, cudaGraph_t graph,
                                 unsigned long long flags) {
  return api([&](Call &call) {
    require(exec != nullptr);
    require(!(flags & cudaGraphInstantiateFlagDeviceLaunch), cudaErrorNotSupported);
    // A graph's memory has the same address in every launch, so it needs no freeing in between.
    requireOnly(flags, cudaGraphInstantiateFlagAutoFreeOnLaunch | cudaGraphInstantiateFlagUpload |
                           cudaGraphInstantiateFlagUseNodePriority);
    Graphs &graphs = call.context.graphs;
    *exec = graphs.executables.add(instantiate(graphs.graphs[graph]));
  });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *exec, cudaGraph_t graph,
                                          unsigned long long flags) {
  return cudaGraphInstantiate(exec, graph, flags);
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t exec) {
  return api([&](Call &call) {
    if (const auto &branches = call.context.graphs.executables[exec].branches)
      branches->destroyStreams();
    call.context.graphs.executables.remove(exec);
  });
}

// Instantiation has already loaded all that the graph needs.
cudaError_t cudaGraphUpload(cudaGraphExec_t exec, cudaStream_t stream) {
  return api([&](Call &call) {
    call.stream(stream);
    require(call.context.graphs.executables.contains(exec));
  });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t exec, cudaStream_t stream) {
  return api([&](Call &call) {
    GraphExec &known = call.context.graphs.executables[exec];
    Stream &target = call.stream(stream);
    if (target.capture) {
      call.submit(target, known.sequence);
      return;
    }
    if (!known.branches)
      known.branches = std::make_unique<Branches>(call.context, known.sequence);
    known.branches->launch(known.sequence, call.context.streams.prepare(target));
  });
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo *resultInfo) {
  return api([&](Call &call) {
    GraphExec &current = call.context.graphs.executables[exec];
    GraphExec update = instantiate(call.context.graphs.graphs[graph]);
    required(resultInfo) = compare(current, update);
    require(resultInfo->result == cudaGraphExecUpdateSuccess, cudaErrorGraphExecUpdateFailure);
    current.sequence = std::move(update.sequence);
  });
}
