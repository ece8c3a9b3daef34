// Graphs of operations.
//
// The device runs one kernel at a time, so a graph has no parallelism to offer. Instantiating one
// puts its nodes in an order that respects the edges, and launching it enqueues them in that order.
#pragma once

#include "runtime/cuda/Task.h"

#include <span>

struct CUgraphNode_st {
  CUgraph_st *graph = nullptr;
  vx::cuda::Task task;
  std::vector<CUgraphNode_st *> dependencies = {};
  /// What cudaGraphKernelNodeGetParams last gave out.
  std::vector<void *> argumentPointers = {};
};

struct CUgraph_st {
  std::vector<CUgraphNode_st *> nodes; ///< In the order of their creation.
};

struct CUgraphExec_st {
  vx::cuda::Sequence sequence;
  /// For each step, the node that it came from, which may be gone.
  std::vector<CUgraphNode_st *> origins;
  /// For each step, the steps that it depends on.
  std::vector<std::vector<size_t>> edges;
  /// Launches of one graph never overlap, whichever streams they are in.
  vx::cuda::EventRef previousLaunch;
};

namespace vx::cuda {

using Graph = ::CUgraph_st;
using Node = ::CUgraphNode_st;
using GraphExec = ::CUgraphExec_st;

struct Graphs {
  Node *addNode(Graph &graph, std::span<Node *const> dependencies, Task task);
  void removeNode(Node &node);
  Graph *clone(const Graph *handle);
  void destroy(const Graph *handle);

  HandleTable<Graph, cudaErrorInvalidValue> graphs;
  HandleTable<Node, cudaErrorInvalidValue> nodes;
  HandleTable<GraphExec, cudaErrorInvalidValue> executables;
};

/// Throws if the graph has a cycle.
GraphExec instantiate(const Graph &graph);

} // namespace vx::cuda
