// Whole graphs and their edges.

#include "runtime/cuda/Runtime.h"

using namespace vx::cuda;

namespace {

/// Without an array, gives the count. Otherwise fills the array, padding it with nulls.
template <class Nodes> void listNodes(const Nodes &nodes, cudaGraphNode_t *array, size_t *count) {
  const size_t capacity = required(count);
  *count = array ? std::min(capacity, nodes.size()) : nodes.size();
  if (array)
    std::fill(std::copy_n(nodes.begin(), *count, array), array + capacity, nullptr);
}

/// Lists edges as listNodes does. Any of the arrays may be null.
class EdgeList {
public:
  EdgeList(cudaGraphNode_t *from, cudaGraphNode_t *to, cudaGraphEdgeData *data, size_t *count,
           size_t total)
      : from(from), to(to), data(data) {
    require(from || to || !data);
    const size_t capacity = required(count);
    *count = from || to ? std::min(capacity, total) : total;
    wanted = from || to ? *count : 0;
    for (size_t index = total; (from || to) && index < capacity; ++index)
      store(index, nullptr, nullptr, {});
  }

  /// Returns false, and adds nothing, once the list is full.
  bool add(Node *source, Node *target) {
    if (listed == wanted)
      return false;
    const cudaGraphEdgeData &edge = source->dependents.at(target).data;
    require(data || isPlain(edge), cudaErrorLossyQuery);
    store(listed++, source, target, edge);
    return true;
  }

private:
  void store(size_t index, Node *source, Node *target, const cudaGraphEdgeData &edge) const {
    if (from)
      from[index] = source;
    if (to)
      to[index] = target;
    if (data)
      data[index] = edge;
  }

  cudaGraphNode_t *from;
  cudaGraphNode_t *to;
  cudaGraphEdgeData *data;
  size_t wanted = 0;
  size_t listed = 0;
};

/// `change` takes the index of an edge whose nodes are both in the graph.
template <class Change>
cudaError_t changeEdges(cudaGraph_t graph, const cudaGraphNode_t *from, const cudaGraphNode_t *to,
                        size_t count, Change change) {
  return api([&](Call &call) {
    const Graphs &graphs = call.context.graphs;
    require(graphs.graphs.contains(graph) && (count == 0 || (from && to)));
    for (size_t index = 0; index < count; ++index) {
      require(graphs.nodes[from[index]].graph == graph && graphs.nodes[to[index]].graph == graph);
      change(index);
    }
  });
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
    const Graph &known = call.context.graphs.graphs[original];
    require(!isUnique(known), cudaErrorNotSupported);
    *clone = call.context.graphs.clone(known);
  });
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t *node, cudaGraphNode_t original,
                                     cudaGraph_t clone) {
  return api([&](Call &call) {
    const Graphs &graphs = call.context.graphs;
    const auto &copies = graphs.graphs[clone].copies;
    const auto copy = copies.find(graphs.nodes[original].serial);
    require(copy != copies.end() && graphs.nodes[copy->second].graph == clone);
    required(node) = copy->second;
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return api([&](Call &call) {
    const Graph &known = call.context.graphs.graphs[graph];
    require(!known.owner);
    require(!isBeingCaptured(known), cudaErrorIllegalState);
    call.context.graphs.destroy(graph);
  });
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node) {
  return api([&](Call &call) {
    Node &known = call.context.graphs.nodes[node];
    require(!known.graph->hasMemoryNodes, cudaErrorNotSupported);
    for (const Graph *body : known.bodies)
      require(!isBeingCaptured(*body), cudaErrorIllegalState);
    call.context.graphs.removeNode(known);
  });
}

cudaError_t cudaGraphAddDependencies_v2(cudaGraph_t graph, const cudaGraphNode_t *from,
                                        const cudaGraphNode_t *to,
                                        const cudaGraphEdgeData *edgeData, size_t numDependencies) {
  return changeEdges(graph, from, to, numDependencies, [&](size_t index) {
    addEdge(*from[index], *to[index], edgeData ? edgeData[index] : cudaGraphEdgeData{});
  });
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                     const cudaGraphNode_t *to, size_t numDependencies) {
  return cudaGraphAddDependencies_v2(graph, from, to, nullptr, numDependencies);
}

// Two nodes have one edge at most, so its data is not needed to find it.
cudaError_t cudaGraphRemoveDependencies_v2(cudaGraph_t graph, const cudaGraphNode_t *from,
                                           const cudaGraphNode_t *to, const cudaGraphEdgeData *,
                                           size_t numDependencies) {
  return cudaGraphRemoveDependencies(graph, from, to, numDependencies);
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                        const cudaGraphNode_t *to, size_t numDependencies) {
  return changeEdges(graph, from, to, numDependencies, [&](size_t index) {
    require(!graph->hasMemoryNodes, cudaErrorNotSupported);
    removeEdge(*from[index], *to[index]);
  });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *numNodes) {
  return api(
      [&](Call &call) { listNodes(call.context.graphs.graphs[graph].nodes, nodes, numNodes); });
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *numNodes) {
  return api(
      [&](Call &call) { listNodes(call.context.graphs.graphs[graph].roots, nodes, numNodes); });
}

cudaError_t cudaGraphGetEdges_v2(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to,
                                 cudaGraphEdgeData *edgeData, size_t *numEdges) {
  return api([&](Call &call) {
    require((from == nullptr) == (to == nullptr));
    const Graph &known = call.context.graphs.graphs[graph];
    EdgeList list(from, to, edgeData, numEdges, known.edgeCount);
    if (!from)
      return;
    for (Node *node : known.nodes)
      for (Node *dependency : node->dependencies)
        if (!list.add(dependency, node))
          return;
  });
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to,
                              size_t *numEdges) {
  return cudaGraphGetEdges_v2(graph, from, to, nullptr, numEdges);
}

cudaError_t cudaGraphNodeGetDependencies_v2(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                            cudaGraphEdgeData *edgeData, size_t *numNodes) {
  return api([&](Call &call) {
    const auto &dependencies = call.context.graphs.nodes[node].dependencies;
    EdgeList list(nodes, nullptr, edgeData, numNodes, dependencies.size());
    for (Node *dependency : dependencies)
      if (!list.add(dependency, node))
        return;
  });
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                         size_t *numNodes) {
  return cudaGraphNodeGetDependencies_v2(node, nodes, nullptr, numNodes);
}

cudaError_t cudaGraphNodeGetDependentNodes_v2(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                              cudaGraphEdgeData *edgeData, size_t *numNodes) {
  return api([&](Call &call) {
    const auto &dependents = call.context.graphs.nodes[node].dependents;
    EdgeList list(nullptr, nodes, edgeData, numNodes, dependents.size());
    for (const auto &[dependent, edge] : dependents)
      if (!list.add(node, dependent))
        return;
  });
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                           size_t *numNodes) {
  return cudaGraphNodeGetDependentNodes_v2(node, nodes, nullptr, numNodes);
}
