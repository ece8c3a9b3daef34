#include "runtime/cuda/Graph.h"

#include <algorithm>

namespace vx::cuda {
namespace {

size_t append(Sequence &sequence, Task task, std::vector<size_t> dependencies) {
  sequence.steps.push_back(std::move(task));
  sequence.edges.push_back(std::move(dependencies));
  return sequence.steps.size() - 1;
}

/// Puts a child graph's steps between two that do nothing, and returns the second of those.
size_t appendChild(Sequence &sequence, const Sequence &child, std::vector<size_t> dependencies) {
  const size_t entry = append(sequence, Sequence{}, std::move(dependencies));
  std::set<size_t> leaves = {entry};
  for (size_t step = 0; step < child.steps.size(); ++step) {
    std::vector<size_t> edges;
    for (const size_t dependency : child.edges[step])
      edges.push_back(entry + 1 + dependency);
    if (edges.empty())
      edges.push_back(entry);
    for (const size_t dependency : edges)
      leaves.erase(dependency);
    leaves.insert(append(sequence, child.steps[step], std::move(edges)));
  }
  return append(sequence, Sequence{}, {leaves.begin(), leaves.end()});
}

} // namespace

void addEdge(Node &from, Node &to) {
  require(&from != &to && !from.dependents.contains(&to));
  from.dependents[&to] = to.dependencies.insert(to.dependencies.end(), &from);
  to.graph->roots.erase(&to);
  ++to.graph->edgeCount;
}

void removeEdge(Node &from, Node &to) {
  const auto edge = from.dependents.extract(&to);
  require(!edge.empty());
  to.dependencies.erase(edge.mapped());
  if (to.dependencies.empty())
    to.graph->roots.insert(&to);
  --to.graph->edgeCount;
}

Node *Graphs::addNode(Graph &graph, std::span<Node *const> dependencies, Task task) {
  for (const Node *dependency : dependencies)
    require(nodes[dependency].graph == &graph);
  Node *node = nodes.add({&graph, ++nodesMade, std::move(task)});
  graph.nodes.insert(node);
  graph.roots.insert(node);
  try {
    for (Node *dependency : dependencies)
      addEdge(*dependency, *node);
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
  node.graph->roots.erase(&node);
  node.graph->nodes.erase(&node);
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
      addEdge(*copies[dependency], *copies[node]);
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
  GraphExec exec;
  std::set<Node *, OlderFirst> ready = graph.roots;
  std::unordered_map<const Node *, size_t> dependenciesMet;
  while (!ready.empty()) {
    Node *node = ready.extract(ready.begin()).value();
    std::vector<size_t> edges;
    for (const Node *dependency : node->dependencies)
      edges.push_back(exec.stepOf.at(dependency));
    const auto *child = std::get_if<Sequence>(&node->task);
    exec.stepOf[node] = child ? appendChild(exec.sequence, *child, std::move(edges))
                              : append(exec.sequence, node->task, std::move(edges));
    exec.origins.resize(exec.sequence.steps.size(), node);
    for (const auto &[dependent, place] : node->dependents)
      if (++dependenciesMet[dependent] == dependent->dependencies.size())
        ready.insert(dependent);
  }
  require(exec.stepOf.size() == graph.nodes.size());
  return exec;
}

} // namespace vx::cuda
