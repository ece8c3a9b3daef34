// Makes tasks from the parameters of nodes. Adding a node, changing it, and changing it in an
// executable graph all take the same ones, so each such function names a place and a Recipe.
#pragma once

#include "runtime/cuda/Runtime.h"

namespace vx::cuda {

/// It runs within the call, and only then looks at the parameters.
using Recipe = std::function<Task(Context &)>;

Recipe recipeFor(const cudaKernelNodeParams *params);
Recipe recipeFor(const cudaMemcpy3DParms *params);
Recipe recipeFor(const cudaMemsetParams *params);
Recipe recipeFor(const cudaHostNodeParams *params);
/// Only for the types of node that have no body and no memory.
Recipe recipeFor(const cudaGraphNodeParams *params);
Recipe copying(void *to, const void *from, size_t count, cudaMemcpyKind kind);
Recipe copyingToSymbol(const void *symbol, const void *from, size_t count, size_t offset,
                       cudaMemcpyKind kind);
Recipe copyingFromSymbol(void *to, const void *symbol, size_t count, size_t offset,
                         cudaMemcpyKind kind);
Recipe recording(cudaEvent_t event);
Recipe awaiting(cudaEvent_t event);

/// The first four parameters of every function that adds a node.
struct NewNode {
  cudaGraphNode_t *handle;
  cudaGraph_t graph;
  const cudaGraphNode_t *dependencies;
  size_t dependencyCount;
  const cudaGraphEdgeData *edgeData = nullptr;
};

/// These three are whole calls.
cudaError_t addNode(const NewNode &node, const Recipe &recipe);
cudaError_t setParams(cudaGraphNode_t node, const Recipe &recipe);
cudaError_t setExecParams(cudaGraphExec_t exec, cudaGraphNode_t node, const Recipe &recipe);

/// Checks all of `node`, and returns its graph.
Graph &graphOf(Context &context, const NewNode &node);
Node &insert(Context &context, const NewNode &node, Task task);
Step &stepOf(Context &context, cudaGraphExec_t exec, cudaGraphNode_t node);

/// Throws unless the node is of this kind.
template <class Kind> Kind &taskOf(Context &context, cudaGraphNode_t node) {
  return required(std::get_if<Kind>(&context.graphs.nodes[node].task));
}

} // namespace vx::cuda
