// Executable graphs: making one from a graph, updating it, and launching it.
#pragma once

#include "runtime/cuda/Task.h"

namespace vx::cuda {

using Graph = ::CUgraph_st;
using Node = ::CUgraphNode_st;
using GraphExec = ::CUgraphExec_st;

class Branches;
struct Step;

struct Plan {
  /// In an order that the shape alone decides: that of the nodes without dependents, and of each
  /// node's dependencies. So CUDA's update pairs the steps at equal places.
  std::vector<Step> steps;
  /// Of the steps that are ready, the oldest goes first. So a capture keeps the program's order.
  std::vector<size_t> launchOrder;
};

struct Step {
  Node *origin = nullptr; ///< It may be gone.
  /// Replaced and never changed, since a launch may still have it.
  std::shared_ptr<const Task> task;
  std::vector<size_t> dependencies = {};
  std::vector<Plan> bodies = {};
  bool isEnabled = true;
};

/// What a launch needs of a graph and its bodies besides the steps.
struct Belongings {
  std::vector<std::shared_ptr<Condition>> conditions;
  /// For each address that a memory node names, whether the first such node frees it.
  std::unordered_map<void *, bool> startsLive;
  std::vector<std::shared_ptr<CUuserObject_st>> userObjects;
};

} // namespace vx::cuda

struct CUgraphExec_st {
  vx::cuda::Plan plan;
  vx::cuda::Belongings belongings;
  std::unordered_map<const CUgraphNode_st *, vx::cuda::Step *> stepOf;
  bool freesAtLaunch = false;
  /// None before the first launch.
  std::shared_ptr<vx::cuda::Branches> branches;
  /// Launches of one graph never overlap, whichever streams they are in.
  vx::cuda::EventRef previousLaunch;
};

namespace vx::cuda {

/// If the graph cannot run, says why in `report`, and throws.
std::shared_ptr<GraphExec> instantiate(const Graph &graph, cudaGraphInstantiateParams &report);
/// Gives `current` the other's tasks, unless the result says how their shapes differ.
cudaGraphExecUpdateResultInfo update(Plan &current, const Plan &other);
void launch(Context &context, GraphExec &exec, CUstream_st &stream);

} // namespace vx::cuda
