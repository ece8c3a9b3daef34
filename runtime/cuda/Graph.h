// Graphs of operations, as the program builds them.
#pragma once

#include "runtime/cuda/GraphExec.h"
#include "runtime/cuda/GraphMemory.h"
#include "runtime/cuda/UserObjects.h"

#include <list>
#include <set>

namespace vx::cuda {

struct OlderFirst {
  bool operator()(const Node *one, const Node *other) const;
};

struct Edge {
  std::list<Node *>::iterator place; ///< Among the dependent's dependencies.
  /// Only remembered: a dependent always waits for the end of its dependency.
  cudaGraphEdgeData data;
};

} // namespace vx::cuda

struct CUgraphNode_st {
  CUgraph_st *graph = nullptr;
  uint64_t serial = 0;
  vx::cuda::Task task;
  /// The child graph, or a conditional node's bodies. They go with the node.
  std::vector<CUgraph_st *> bodies = {};
  /// In the order in which the edges were added.
  std::list<CUgraphNode_st *> dependencies = {};
  std::map<CUgraphNode_st *, vx::cuda::Edge, vx::cuda::OlderFirst> dependents = {};
  std::shared_ptr<vx::cuda::Spares> spares = nullptr;
  /// Those of a kernel's attributes that cannot change a result.
  std::map<int, cudaKernelNodeAttrValue> hints = {};
  /// What cudaGraphKernelNodeGetParams last gave out.
  std::vector<void *> argumentPointers = {};
};

struct CUgraph_st {
  std::set<CUgraphNode_st *, vx::cuda::OlderFirst> nodes;
  std::set<CUgraphNode_st *, vx::cuda::OlderFirst> roots;
  size_t edgeCount = 0;
  CUgraphNode_st *owner = nullptr; ///< If it is a body.
  unsigned captureCount = 0;       ///< Of the captures that are adding to it.
  bool hasMemoryNodes = false;
  /// For a clone: by the serial of each original node, its copy.
  std::unordered_map<uint64_t, CUgraphNode_st *> copies;
  std::unordered_map<cudaGraphConditionalHandle, std::shared_ptr<vx::cuda::Condition>> conditions;
  vx::cuda::UserReferences userObjects;
  std::weak_ptr<CUgraphExec_st> lastExecutable;
};

namespace vx::cuda {

inline bool OlderFirst::operator()(const Node *one, const Node *other) const {
  return one->serial < other->serial;
}

struct Graphs {
  /// `edgeData` is null, or has an element for each dependency.
  Node *addNode(Graph &graph, std::span<Node *const> dependencies, Task task,
                const cudaGraphEdgeData *edgeData = nullptr);
  void removeNode(Node &node);
  Graph *clone(const Graph &original);
  void destroy(const Graph *handle);

  HandleTable<Graph, cudaErrorInvalidValue> graphs;
  HandleTable<Node, cudaErrorInvalidValue> nodes;
  HandleTable<GraphExec, cudaErrorInvalidValue> executables;
  GraphMemory memory;
  uint64_t nodesMade = 0;
};

cudaGraphNodeType typeOf(const Task &task);
void giveBody(Node &node, Graph *body);

/// Whether it has memory nodes or conditions. There can be only one of those, so such a graph has
/// no clone and one executable at most.
bool isUnique(const Graph &graph);
/// Whether a capture is adding to the graph or to a body in it.
bool isBeingCaptured(const Graph &graph);

inline bool isPlain(const cudaGraphEdgeData &data) {
  return data.from_port == 0 && data.to_port == 0 && data.type == cudaGraphDependencyTypeDefault;
}

/// For two nodes of one graph. These throw if the edge is there already, or is not.
void addEdge(Node &from, Node &to, const cudaGraphEdgeData &data);
void removeEdge(Node &from, Node &to);

} // namespace vx::cuda
