#include "runtime/cuda/Context.h"

namespace vx::cuda {
namespace {

void inheritSpares(Node &node, bool needsOwnSet) {
  std::unordered_set<std::shared_ptr<Spares>> inherited;
  for (const Node *dependency : node.dependencies)
    if (dependency->spares && !dependency->spares->empty())
      inherited.insert(dependency->spares);
  if (!needsOwnSet && inherited.size() <= 1) {
    node.spares = inherited.empty() ? nullptr : *inherited.begin();
    return;
  }
  node.spares = std::make_shared<Spares>();
  for (const std::shared_ptr<Spares> &spares : inherited) {
    // Only the smaller set's elements move.
    if (spares->size() > node.spares->size())
      spares->swap(*node.spares);
    node.spares->merge(*spares);
  }
}

Allocation &allocationAfter(Context &context, std::span<Node *const> dependencies, size_t size) {
  for (const Node *dependency : dependencies) {
    Spares *spares = context.graphs.nodes[dependency].spares.get();
    if (!spares)
      continue;
    if (const auto smallest = spares->lower_bound(size); smallest != spares->end())
      return required(context.allocations.find(spares->extract(smallest).mapped()));
  }
  Allocation &allocation = context.allocations.create(size, MemoryKind::Device, context.graphPool);
  allocation.isLive = false;
  return allocation;
}

} // namespace

MemoryBirth makeMemoryBirth(Context &context, std::span<Node *const> dependencies, size_t size) {
  require(size > 0);
  Allocation &allocation = allocationAfter(context, dependencies, size);
  return {allocation.pointer(), context.allocations.holdForGraph(allocation), size};
}

void GraphMemory::admit(Node &node) {
  Graph &graph = *node.graph;
  const auto *birth = std::get_if<MemoryBirth>(&node.task);
  const auto *death = std::get_if<MemoryDeath>(&node.task);
  require(!(birth || death) || !graph.owner, cudaErrorNotSupported);
  if (birth)
    tenants[birth->pointer] = {&graph};
  const bool leavesSpare = death && noteFree(graph, death->pointer);
  if (birth || death)
    graph.hasMemoryNodes = true;
  if (graph.hasMemoryNodes)
    inheritSpares(node, leavesSpare);
  if (leavesSpare)
    node.spares->emplace(death->size, death->pointer);
}

bool GraphMemory::noteFree(const Graph &graph, void *pointer) {
  Tenant &tenant = tenants[pointer];
  require(!tenant.isFreedByOwnGraph);
  if (tenant.graph == &graph) {
    require(tenant.otherFreers.empty());
    tenant.isFreedByOwnGraph = true;
  } else {
    require(tenant.otherFreers.insert(&graph).second);
  }
  return tenant.isFreedByOwnGraph;
}

void GraphMemory::forget(const Node &node) {
  const auto *birth = std::get_if<MemoryBirth>(&node.task);
  const auto *death = std::get_if<MemoryDeath>(&node.task);
  if (!birth && !death)
    return;
  const auto found = tenants.find(birth ? birth->pointer : death->pointer);
  if (found == tenants.end())
    return;
  Tenant &tenant = found->second;
  tenant.otherFreers.erase(node.graph);
  if (tenant.graph == node.graph)
    tenant.graph = nullptr;
  if (!tenant.graph && tenant.otherFreers.empty())
    tenants.erase(found);
}

} // namespace vx::cuda
