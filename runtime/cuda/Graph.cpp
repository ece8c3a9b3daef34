#include "runtime/cuda/Graph.h"

#include <algorithm>
#include <queue>

namespace vx::cuda {

Node *Graphs::addNode(Graph &graph, std::span<Node *const> dependencies, Task task) {
  Node node{&graph, std::move(task)};
  for (Node *dependency : dependencies) {
    require(nodes[dependency].graph == &graph);
    require(std::ranges::count(node.dependencies, dependency) == 0);
    node.dependencies.push_back(dependency);
  }
  return graph.nodes.emplace_back(nodes.add(std::move(node)));
}

void Graphs::removeNode(Node &node) {
  std::erase(node.graph->nodes, &node);
  for (Node *other : node.graph->nodes)
    std::erase(other->dependencies, &node);
  nodes.remove(&node);
}

Graph *Graphs::clone(const Graph *handle) {
  const Graph &original = graphs[handle];
  Graph *copy = graphs.add();
  std::unordered_map<const Node *, Node *> copies;
  for (const Node *node : original.nodes)
    copies[node] = addNode(*copy, {}, node->task);
  for (const Node *node : original.nodes)
    for (const Node *dependency : node->dependencies)
      copies[node]->dependencies.push_back(copies[dependency]);
  return copy;
}

void Graphs::destroy(const Graph *handle) {
  for (const Node *node : graphs[handle].nodes)
    nodes.remove(node);
  graphs.remove(handle);
}

// Of the nodes that are ready, the oldest goes first. So a captured graph keeps the program's
// order.
GraphExec instantiate(const Graph &graph) {
  std::unordered_map<const Node *, std::vector<size_t>> dependents;
  std::vector<size_t> unmet;
  std::priority_queue<size_t, std::vector<size_t>, std::greater<>> ready;
  for (size_t index = 0; index < graph.nodes.size(); ++index) {
    const std::vector<Node *> &dependencies = graph.nodes[index]->dependencies;
    unmet.push_back(dependencies.size());
    if (dependencies.empty())
      ready.push(index);
    for (const Node *dependency : dependencies)
      dependents[dependency].push_back(index);
  }

  GraphExec exec;
  std::unordered_map<const Node *, size_t> stepOf;
  while (!ready.empty()) {
    Node *node = graph.nodes[ready.top()];
    ready.pop();
    stepOf[node] = exec.origins.size();
    exec.origins.push_back(node);
    exec.sequence.steps.push_back(node->task);
    std::vector<size_t> &edges = exec.edges.emplace_back();
    for (const Node *dependency : node->dependencies)
      edges.push_back(stepOf.at(dependency));
    for (const size_t dependent : dependents[node])
      if (--unmet[dependent] == 0)
        ready.push(dependent);
  }
  require(exec.origins.size() == graph.nodes.size());
  return exec;
}

} // namespace vx::cuda
