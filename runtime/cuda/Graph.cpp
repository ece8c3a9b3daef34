#include "runtime/cuda/Graph.h"

namespace vx::cuda {
namespace {

/// In the order of Task's alternatives.
constexpr cudaGraphNodeType kNodeTypes[] = {
    cudaGraphNodeTypeEmpty,     cudaGraphNodeTypeKernel,      cudaGraphNodeTypeMemcpy,
    cudaGraphNodeTypeMemset,    cudaGraphNodeTypeHost,        cudaGraphNodeTypeEventRecord,
    cudaGraphNodeTypeWaitEvent, cudaGraphNodeTypeMemAlloc,    cudaGraphNodeTypeMemFree,
    cudaGraphNodeTypeGraph,     cudaGraphNodeTypeConditional, cudaGraphNodeTypeBatchMemOp};
static_assert(std::size(kNodeTypes) == std::variant_size_v<Task::variant>);

bool isKernel(const Node &node) { return std::holds_alternative<KernelLaunch>(node.task); }

void checkEdgeData(const Node &from, const Node &to, const cudaGraphEdgeData &data) {
  require(data.to_port == 0 && data.from_port <= cudaGraphKernelNodePortLaunchCompletion &&
          data.type <= cudaGraphDependencyTypeProgrammatic);
  require(isPlain(data) || isKernel(from));
  require(data.type == cudaGraphDependencyTypeDefault || isKernel(to));
}

bool hasBodyThat(const Graph &graph, bool (*isSo)(const Graph &)) {
  for (const Node *node : graph.nodes)
    for (const Graph *body : node->bodies)
      if (isSo(*body))
        return true;
  return false;
}

} // namespace

cudaGraphNodeType typeOf(const Task &task) { return kNodeTypes[task.index()]; }

void giveBody(Node &node, Graph *body) {
  node.bodies.push_back(body);
  body->owner = &node;
}

bool isUnique(const Graph &graph) {
  return graph.hasMemoryNodes || !graph.conditions.empty() || hasBodyThat(graph, isUnique);
}

bool isBeingCaptured(const Graph &graph) {
  return graph.captureCount > 0 || hasBodyThat(graph, isBeingCaptured);
}

void addEdge(Node &from, Node &to, const cudaGraphEdgeData &data) {
  require(&from != &to && !from.dependents.contains(&to));
  checkEdgeData(from, to, data);
  from.dependents[&to] = {to.dependencies.insert(to.dependencies.end(), &from), data};
  to.graph->roots.erase(&to);
  ++to.graph->edgeCount;
}

void removeEdge(Node &from, Node &to) {
  const auto edge = from.dependents.extract(&to);
  require(!edge.empty());
  to.dependencies.erase(edge.mapped().place);
  if (to.dependencies.empty())
    to.graph->roots.insert(&to);
  --to.graph->edgeCount;
}

Node *Graphs::addNode(Graph &graph, std::span<Node *const> dependencies, Task task,
                      const cudaGraphEdgeData *edgeData) {
  for (const Node *dependency : dependencies)
    require(nodes[dependency].graph == &graph);
  Node *node = nodes.add({&graph, ++nodesMade, std::move(task)});
  graph.nodes.insert(node);
  graph.roots.insert(node);
  try {
    for (size_t index = 0; index < dependencies.size(); ++index)
      addEdge(*dependencies[index], *node, edgeData ? edgeData[index] : cudaGraphEdgeData{});
    memory.admit(*node);
  } catch (const Error &) {
    removeNode(*node);
    throw;
  }
  return node;
}

void Graphs::removeNode(Node &node) {
  while (!node.dependencies.empty())
    removeEdge(*node.dependencies.front(), node);
  while (!node.dependents.empty())
    removeEdge(node, *node.dependents.begin()->first);
  for (const Graph *body : node.bodies)
    destroy(body);
  if (const auto *conditional = std::get_if<Conditional>(&node.task))
    conditional->condition->hasNode = false;
  node.graph->roots.erase(&node);
  node.graph->nodes.erase(&node);
  nodes.remove(&node);
}

Graph *Graphs::clone(const Graph &original) {
  Graph *copy = graphs.add();
  copy->userObjects = original.userObjects;
  for (const Node *node : original.nodes) {
    Node *twin = copy->copies[node->serial] = addNode(*copy, {}, node->task);
    twin->hints = node->hints;
    for (const Graph *body : node->bodies)
      giveBody(*twin, clone(*body));
  }
  for (Node *node : original.nodes)
    for (const Node *dependency : node->dependencies)
      addEdge(*copy->copies[dependency->serial], *copy->copies[node->serial],
              dependency->dependents.at(node).data);
  return copy;
}

void Graphs::destroy(const Graph *handle) {
  for (const Node *node : graphs[handle].nodes) {
    for (const Graph *body : node->bodies)
      destroy(body);
    memory.forget(*node);
    nodes.remove(node);
  }
  graphs.remove(handle);
}

} // namespace vx::cuda
