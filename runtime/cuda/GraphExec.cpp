#include "runtime/cuda/Branches.h"
#include "runtime/cuda/Context.h"

#include <algorithm>

namespace vx::cuda {
namespace {

constexpr cudaGraphNodeType kTypesInBodies[] = {
    cudaGraphNodeTypeEmpty,  cudaGraphNodeTypeKernel, cudaGraphNodeTypeMemcpy,
    cudaGraphNodeTypeMemset, cudaGraphNodeTypeGraph,  cudaGraphNodeTypeConditional};

/// Leaves out the nodes that are in a cycle or follow one.
std::vector<Node *> oldestFirst(const Graph &graph) {
  std::vector<Node *> order;
  std::set<Node *, OlderFirst> ready = graph.roots;
  std::unordered_map<const Node *, size_t> dependenciesMet;
  while (!ready.empty()) {
    order.push_back(ready.extract(ready.begin()).value());
    for (const auto &[dependent, edge] : order.back()->dependents)
      if (++dependenciesMet[dependent] == dependent->dependencies.size())
        ready.insert(dependent);
  }
  return order;
}

/// The order of Plan::steps. A chain may be too long for recursion.
std::vector<Node *> byShape(const Graph &graph) {
  std::vector<Node *> order;
  std::unordered_set<const Node *> seen;
  std::vector<std::pair<Node *, std::list<Node *>::iterator>> path;
  for (Node *last : graph.nodes) {
    if (last->dependents.empty())
      path.emplace_back(last, last->dependencies.begin());
    while (!path.empty()) {
      auto &[node, next] = path.back();
      if (next == node->dependencies.end()) {
        order.push_back(node);
        path.pop_back();
      } else if (Node *dependency = *next++; seen.insert(dependency).second) {
        path.emplace_back(dependency, dependency->dependencies.begin());
      }
    }
  }
  return order;
}

struct Planner {
  [[noreturn]] void refuse(cudaGraphInstantiateResult why, Node *node = nullptr) const {
    report.result_out = why;
    report.errNode_out = node;
    throw Error{cudaErrorInvalidValue};
  }

  void gatherBelongings(const Graph &graph) const {
    Belongings &belongings = exec.belongings;
    for (const auto &[handle, condition] : graph.conditions) {
      if (!condition->hasNode)
        refuse(cudaGraphInstantiateConditionalHandleUnused);
      belongings.conditions.push_back(condition);
    }
    for (const auto &[handle, references] : graph.userObjects)
      belongings.userObjects.push_back(references.object);
    for (const Node *node : graph.nodes) {
      if (const auto *birth = std::get_if<MemoryBirth>(&node->task))
        belongings.startsLive.try_emplace(birth->pointer, false);
      if (const auto *death = std::get_if<MemoryDeath>(&node->task))
        belongings.startsLive.try_emplace(death->pointer, true);
    }
  }

  void fill(Plan &plan, const Graph &graph, bool isInConditional) const {
    const std::vector<Node *> launchOrder = oldestFirst(graph);
    if (launchOrder.size() != graph.nodes.size())
      refuse(cudaGraphInstantiateInvalidStructure);
    gatherBelongings(graph);

    plan.steps.resize(graph.nodes.size());
    const auto placeOf = [&](const Node *node) { return exec.stepOf.at(node) - plan.steps.data(); };
    Step *step = plan.steps.data();
    for (Node *node : byShape(graph)) {
      const cudaGraphNodeType type = typeOf(node->task);
      if (isInConditional && std::ranges::count(kTypesInBodies, type) == 0)
        refuse(cudaGraphInstantiateNodeOperationNotSupported, node);
      *step = {node, std::make_shared<Task>(node->task)};
      for (const Node *dependency : node->dependencies)
        step->dependencies.push_back(placeOf(dependency));
      step->bodies.resize(node->bodies.size());
      for (size_t body = 0; body < node->bodies.size(); ++body)
        fill(step->bodies[body], *node->bodies[body],
             isInConditional || type == cudaGraphNodeTypeConditional);
      exec.stepOf[node] = step++;
    }
    for (const Node *node : launchOrder)
      plan.launchOrder.push_back(placeOf(node));
  }

  GraphExec &exec;
  cudaGraphInstantiateParams &report;
};

cudaGraphExecUpdateResultInfo compare(const Plan &current, const Plan &other) {
  if (current.steps.size() != other.steps.size())
    return {cudaGraphExecUpdateErrorTopologyChanged, nullptr, nullptr};
  for (size_t index = 0; index < other.steps.size(); ++index) {
    const Step &old = current.steps[index];
    const Step &step = other.steps[index];
    if (old.dependencies != step.dependencies)
      return {cudaGraphExecUpdateErrorTopologyChanged, step.origin, nullptr};
    if (old.task->index() != step.task->index())
      return {cudaGraphExecUpdateErrorNodeTypeChanged, step.origin, nullptr};
    if (old.bodies.size() != step.bodies.size())
      return {cudaGraphExecUpdateErrorParametersChanged, step.origin, nullptr};
    for (size_t body = 0; body < step.bodies.size(); ++body)
      if (const auto info = compare(old.bodies[body], step.bodies[body]);
          info.result != cudaGraphExecUpdateSuccess)
        return info;
  }
  return {cudaGraphExecUpdateSuccess, nullptr, nullptr};
}

void copyTasks(Plan &current, const Plan &other) {
  for (size_t index = 0; index < other.steps.size(); ++index) {
    Step &step = current.steps[index];
    step.task = other.steps[index].task;
    for (size_t body = 0; body < step.bodies.size(); ++body)
      copyTasks(step.bodies[body], other.steps[index].bodies[body]);
  }
}

} // namespace

std::shared_ptr<GraphExec> instantiate(const Graph &graph, cudaGraphInstantiateParams &report) {
  auto exec = std::make_shared<GraphExec>();
  Planner{*exec, report}.fill(exec->plan, graph, false);
  return exec;
}

cudaGraphExecUpdateResultInfo update(Plan &current, const Plan &other) {
  const cudaGraphExecUpdateResultInfo info = compare(current, other);
  if (info.result == cudaGraphExecUpdateSuccess)
    copyTasks(current, other);
  return info;
}

void launch(Context &context, GraphExec &exec, Stream &stream) {
  const auto &[conditions, startsLive, userObjects] = exec.belongings;
  for (const auto &[pointer, mustBeLive] : startsLive) {
    const bool isLive = required(context.allocations.find(pointer)).isLive;
    require(mustBeLive ? isLive : !isLive || exec.freesAtLaunch);
  }
  if (!exec.branches)
    exec.branches = std::make_shared<Branches>(context, exec.plan, false);

  vx_queue_h queue = context.streams.prepare(stream);
  enqueueWait(queue, exec.previousLaunch);
  for (const std::shared_ptr<Condition> &condition : conditions)
    if (const std::optional<uint32_t> value = condition->atLaunch)
      enqueue(context, queue,
              Fill{{condition->buffer}, {sizeof *value, 1, 1}, *value, sizeof *value});
  exec.branches->launch(exec.branches->snapshot(), queue);
  if (!conditions.empty() || !userObjects.empty())
    holdUntilReached(queue, std::make_shared<Belongings>(exec.belongings));
  exec.previousLaunch = markEnd(queue);
}

} // namespace vx::cuda
