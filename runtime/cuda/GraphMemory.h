// Which allocation nodes share an address, and which graphs may free it.
//
// An allocation may have the memory of any free node that has a path to it. Looking for such paths
// would take quadratic time, so what is freed travels down the edges as nodes are added. A node
// shares its dependency's set of spares. One that frees, or that joins several sets, moves them
// into a new set, which only its own dependents see. The paths last, since a graph with memory
// nodes cannot lose an edge.
#pragma once

#include "runtime/cuda/GraphExec.h"

#include <map>
#include <unordered_set>

namespace vx::cuda {

/// Addresses, by the size of their buffer.
using Spares = std::multimap<size_t, void *>;

class GraphMemory {
public:
  /// For each new node, once it has its dependencies. Throws if its graph cannot have it.
  void admit(Node &node);
  /// For each node of a graph that is being destroyed.
  void forget(const Node &node);

private:
  /// The latest allocation at an address. Either its own graph frees it, or others do.
  struct Tenant {
    const Graph *graph = nullptr; ///< Null once that is destroyed.
    bool isFreedByOwnGraph = false;
    std::unordered_set<const Graph *> otherFreers = {};
  };

  /// Returns whether the graph itself has allocated the memory.
  bool noteFree(const Graph &graph, void *pointer);

  std::unordered_map<void *, Tenant> tenants;
};

} // namespace vx::cuda
