// Graphs of operations, as the program builds them and as it launches them.
#pragma once

#include "runtime/cuda/Branches.h"

#include <list>
#include <set>
#include <span>

namespace vx::cuda {

using Graph = ::CUgraph_st;
using Node = ::CUgraphNode_st;
using GraphExec = ::CUgraphExec_st;

struct OlderFirst {
  bool operator()(const Node *one, const Node *other) const;
};

} // namespace vx::cuda

struct CUgraphNode_st {
  CUgraph_st *graph = nullptr;
  uint64_t serial = 0;
  vx::cuda::Task task;
  /// In the order in which the edges were added.
  std::list<CUgraphNode_st *> dependencies = {};
  /// Each with this node's place among that one's dependencies.
  std::map<CUgraphNode_st *, std::list<CUgraphNode_st *>::iterator, vx::cuda::OlderFirst>
      dependents = {};
  /// What cudaGraphKernelNodeGetParams last gave out.
  std::vector<void *> argumentPointers = {};
};

struct CUgraph_st {
  std::set<CUgraphNode_st *, vx::cuda::OlderFirst> nodes;
  std::set<CUgraphNode_st *, vx::cuda::OlderFirst> roots;
  size_t edgeCount = 0;
};

struct CUgraphExec_st {
  vx::cuda::Sequence sequence;
  /// For each step, the node that it came from, which may be gone.
  std::vector<CUgraphNode_st *> origins;
  /// For each of those nodes, its last step.
  std::unordered_map<const CUgraphNode_st *, size_t> stepOf;
  /// None before the first launch.
  std::unique_ptr<vx::cuda::Branches> branches;
};

namespace vx::cuda {

inline bool OlderFirst::operator()(const Node *one, const Node *other) const {
  return one->serial < other->serial;
}

struct Graphs {
  Node *addNode(Graph &graph, std::span<Node *const> dependencies, Task task);
  void removeNode(Node &node);
  Graph *clone(const Graph *handle);
  void destroy(const Graph *handle);

  HandleTable<Graph, cudaErrorInvalidValue> graphs;
  HandleTable<Node, cudaErrorInvalidValue> nodes;
  HandleTable<GraphExec, cudaErrorInvalidValue> executables;
  uint64_t nodesMade = 0;
};

/// For two nodes of one graph. These throw if the edge is there already, or is not.
void addEdge(Node &from, Node &to);
void removeEdge(Node &from, Node &to);

/// Throws if the graph has a cycle.
GraphExec instantiate(const Graph &graph);

} // namespace vx::cuda
