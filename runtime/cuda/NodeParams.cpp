#include "runtime/cuda/NodeParams.h"

#include "runtime/cuda/Launch.h"
#include "runtime/cuda/Transfers.h"

namespace vx::cuda {
namespace {

Task replacing(const Task &current, Task replacement) {
  require(current.index() == replacement.index());
  if (const auto *launch = std::get_if<KernelLaunch>(&current))
    std::get<KernelLaunch>(replacement).isCooperative = launch->isCooperative;
  return replacement;
}

const std::shared_ptr<Event> &eventFor(Context &context, cudaEvent_t event) {
  if (!context.events.contains(event))
    throw Error{cudaErrorInvalidValue, event};
  return context.events.share(event);
}

Task taskFor(Context &context, const cudaGraphNodeParams &params) {
  switch (numberOf(params.type)) {
  case cudaGraphNodeTypeEmpty:
    return Nothing{};
  case cudaGraphNodeTypeKernel: {
    const auto &[func, grid, block, sharedBytes, arguments, extra] = params.kernel;
    return makeLaunch(context, {func, grid, block, sharedBytes, arguments, extra}, false);
  }
  case cudaGraphNodeTypeMemcpy:
    return makeCopy(context, params.memcpy.copyParams);
  case cudaGraphNodeTypeMemset: {
    const auto &[to, pitch, value, elementSize, width, height] = params.memset;
    return makeFill(context, cudaMemsetParams{to, pitch, value, elementSize, width, height});
  }
  case cudaGraphNodeTypeHost:
    return makeHostCall({params.host.fn, params.host.userData});
  case cudaGraphNodeTypeEventRecord:
    return recording(params.eventRecord.event)(context);
  case cudaGraphNodeTypeWaitEvent:
    return awaiting(params.eventWait.event)(context);
  default:
    throw Error{cudaErrorInvalidValue};
  }
}

} // namespace

Recipe recipeFor(const cudaKernelNodeParams *params) {
  return [=](Context &context) { return makeLaunch(context, required(params), false); };
}

Recipe recipeFor(const cudaMemcpy3DParms *params) {
  return [=](Context &context) { return makeCopy(context, required(params)); };
}

Recipe recipeFor(const cudaMemsetParams *params) {
  return [=](Context &context) { return makeFill(context, required(params)); };
}

Recipe recipeFor(const cudaHostNodeParams *params) {
  return [=](Context &) { return makeHostCall(required(params)); };
}

Recipe recipeFor(const cudaGraphNodeParams *params) {
  return [=](Context &context) { return taskFor(context, required(params)); };
}

Recipe copying(void *to, const void *from, size_t count, cudaMemcpyKind kind) {
  return [=](Context &context) { return makeCopy(context, {to}, {from}, {count, 1, 1}, kind); };
}

Recipe copyingToSymbol(const void *symbol, const void *from, size_t count, size_t offset,
                       cudaMemcpyKind kind) {
  return [=](Context &context) {
    const Pitched to = inSymbol(context, symbol, count, offset, kind, cudaMemcpyHostToDevice);
    return makeCopy(context, to, {from}, {count, 1, 1}, kind);
  };
}

Recipe copyingFromSymbol(void *to, const void *symbol, size_t count, size_t offset,
                         cudaMemcpyKind kind) {
  return [=](Context &context) {
    const Pitched from = inSymbol(context, symbol, count, offset, kind, cudaMemcpyDeviceToHost);
    return makeCopy(context, {to}, from, {count, 1, 1}, kind);
  };
}

Recipe recording(cudaEvent_t event) {
  return [=](Context &context) { return EventRecord{eventFor(context, event)}; };
}

Recipe awaiting(cudaEvent_t event) {
  return [=](Context &context) { return EventWait{eventFor(context, event)}; };
}

cudaError_t addNode(const NewNode &node, const Recipe &recipe) {
  return api([&](Call &call) {
    graphOf(call.context, node);
    insert(call.context, node, recipe(call.context));
  });
}

cudaError_t setParams(cudaGraphNode_t node, const Recipe &recipe) {
  return api([&](Call &call) {
    Task &task = call.context.graphs.nodes[node].task;
    task = replacing(task, recipe(call.context));
  });
}

cudaError_t setExecParams(cudaGraphExec_t exec, cudaGraphNode_t node, const Recipe &recipe) {
  return api([&](Call &call) {
    Step &step = stepOf(call.context, exec, node);
    step.task = std::make_shared<Task>(replacing(*step.task, recipe(call.context)));
  });
}

Graph &graphOf(Context &context, const NewNode &node) {
  require(node.handle && (node.dependencies || node.dependencyCount == 0));
  return context.graphs.graphs[node.graph];
}

Node &insert(Context &context, const NewNode &node, Task task) {
  Graph &graph = graphOf(context, node);
  *node.handle = context.graphs.addNode(graph, {node.dependencies, node.dependencyCount},
                                        std::move(task), node.edgeData);
  return **node.handle;
}

Step &stepOf(Context &context, cudaGraphExec_t exec, cudaGraphNode_t node) {
  const auto &steps = context.graphs.executables[exec].stepOf;
  const auto found = steps.find(node);
  require(found != steps.end());
  return *found->second;
}

} // namespace vx::cuda
