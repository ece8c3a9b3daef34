// The functions on executable graphs, but for those that set one node's parameters.

#include "runtime/cuda/Branches.h"
#include "runtime/cuda/NodeParams.h"

using namespace vx::cuda;

namespace {

Step &switchableStep(Call &call, cudaGraphExec_t exec, cudaGraphNode_t node) {
  Step &step = stepOf(call.context, exec, node);
  const cudaGraphNodeType type = typeOf(*step.task);
  require(type == cudaGraphNodeTypeKernel || type == cudaGraphNodeTypeMemcpy ||
          type == cudaGraphNodeTypeMemset);
  return step;
}

/// A graph runs in its own context, and takes its turn in the queue of another.
void launchAtHome(Context &home, GraphExec &exec, vx_queue_h foreignQueue) {
  const auto destroy = [&](Stream *used) { home.streams.destroy(*used); };
  const std::unique_ptr<Stream, decltype(destroy)> stream(
      home.streams.create(cudaStreamNonBlocking).get(), destroy);
  enqueueWait(home.streams.prepare(*stream), markEnd(foreignQueue));
  launch(home, exec, *stream);
  enqueueWait(foreignQueue, exec.previousLaunch);
}

} // namespace

// This loads all that the graph needs, so there is nothing to upload.
cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t *exec, cudaGraph_t graph,
                                           cudaGraphInstantiateParams *params) {
  return api([&](Call &call) {
    require(exec && params);
    params->result_out = cudaGraphInstantiateError;
    params->errNode_out = nullptr;
    call.refuseDuringCapture();
    require(!(params->flags & cudaGraphInstantiateFlagDeviceLaunch), cudaErrorNotSupported);
    requireOnly(params->flags, cudaGraphInstantiateFlagAutoFreeOnLaunch |
                                   cudaGraphInstantiateFlagUpload |
                                   cudaGraphInstantiateFlagUseNodePriority);
    Graphs &graphs = call.context.graphs;
    Graph &known = graphs.graphs[graph];
    require(known.lastExecutable.expired() || !isUnique(known), cudaErrorNotSupported);
    const std::shared_ptr<GraphExec> made = instantiate(known, *params);
    made->freesAtLaunch = params->flags & cudaGraphInstantiateFlagAutoFreeOnLaunch;
    known.lastExecutable = made;
    *exec = graphs.executables.add(made);
    params->result_out = cudaGraphInstantiateSuccess;
  });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *exec, cudaGraph_t graph,
                                 unsigned long long flags) {
  cudaGraphInstantiateParams params{};
  params.flags = flags;
  return cudaGraphInstantiateWithParams(exec, graph, &params);
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *exec, cudaGraph_t graph,
                                          unsigned long long flags) {
  return cudaGraphInstantiate(exec, graph, flags);
}

// An H200 does not report the other two flags either.
cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t exec, unsigned long long *flags) {
  return api([&](Call &call) {
    const bool freesAtLaunch = call.context.graphs.executables[exec].freesAtLaunch;
    required(flags) = freesAtLaunch ? cudaGraphInstantiateFlagAutoFreeOnLaunch : 0;
  });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t exec) {
  return api([&](Call &call) {
    call.refuseDuringCapture();
    if (const auto &branches = call.context.graphs.executables[exec].branches)
      branches->destroyStreams();
    call.context.graphs.executables.remove(exec);
  });
}

cudaError_t cudaGraphUpload(cudaGraphExec_t exec, cudaStream_t stream) {
  return api([&](Call &call) {
    call.stream(stream).refuseIfCapturing();
    require(call.context.ownerOf(exec).graphs.executables.contains(exec));
  });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t exec, cudaStream_t stream) {
  return api([&](Call &call) {
    Context &owner = call.context.ownerOf(exec);
    GraphExec &known = owner.graphs.executables[exec];
    Stream &target = call.stream(stream);
    target.refuseIfCapturing();
    if (&owner == &call.context)
      launch(owner, known, target);
    else
      launchAtHome(owner, known, call.context.streams.prepare(target));
  });
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo *resultInfo) {
  return api([&](Call &call) {
    GraphExec &current = call.context.graphs.executables[exec];
    reportIfAsked(resultInfo,
                  cudaGraphExecUpdateResultInfo{cudaGraphExecUpdateError, nullptr, nullptr});
    cudaGraphInstantiateParams report{};
    const std::shared_ptr<GraphExec> other = instantiate(call.context.graphs.graphs[graph], report);
    const cudaGraphExecUpdateResultInfo info = update(current.plan, other->plan);
    reportIfAsked(resultInfo, info);
    require(info.result == cudaGraphExecUpdateSuccess, cudaErrorGraphExecUpdateFailure);
    current.belongings = std::move(other->belongings);
  });
}

cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                 cudaGraph_t childGraph) {
  return api([&](Call &call) {
    Step &step = stepOf(call.context, exec, node);
    const Graph &child = call.context.graphs.graphs[childGraph];
    require(std::holds_alternative<ChildGraph>(*step.task));
    require(!isUnique(child), cudaErrorNotSupported);
    cudaGraphInstantiateParams report{};
    const std::shared_ptr<GraphExec> other = instantiate(child, report);
    require(update(step.bodies.front(), other->plan).result == cudaGraphExecUpdateSuccess,
            cudaErrorGraphExecUpdateFailure);
    for (const std::shared_ptr<UserObject> &object : other->belongings.userObjects)
      exec->belongings.userObjects.push_back(object);
  });
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node,
                                    unsigned isEnabled) {
  return api([&](Call &call) { switchableStep(call, exec, node).isEnabled = isEnabled != 0; });
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node,
                                    unsigned *isEnabled) {
  return api([&](Call &call) { required(isEnabled) = switchableStep(call, exec, node).isEnabled; });
}
