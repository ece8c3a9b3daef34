// Reading the parameters of nodes, and the attributes of kernel nodes.

#include "runtime/cuda/Launch.h"
#include "runtime/cuda/NodeParams.h"

using namespace vx::cuda;

namespace {

constexpr int kHints[] = {cudaLaunchAttributeAccessPolicyWindow, cudaLaunchAttributePriority,
                          cudaLaunchAttributePreferredSharedMemoryCarveout};

/// By whether the source is on the device, and then the destination.
constexpr cudaMemcpyKind kDirections[2][2] = {{cudaMemcpyHostToHost, cudaMemcpyHostToDevice},
                                              {cudaMemcpyDeviceToHost, cudaMemcpyDeviceToDevice}};

cudaPitchedPtr pitchedPointer(const Location &side, const cudaExtent &bytes) {
  const size_t pitch = std::max(side.rowPitch, bytes.width);
  const size_t rows = side.slicePitch && pitch ? side.slicePitch / pitch : bytes.height;
  return {side.pointer, pitch, bytes.width, rows};
}

cudaKernelNodeAttrValue &hintOf(Node &node, const cudaKernelNodeAttrID &attribute) {
  require(std::ranges::count(kHints, numberOf(attribute)) > 0);
  return node.hints[attribute];
}

} // namespace

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType *type) {
  return api([&](Call &call) { required(type) = typeOf(call.context.graphs.nodes[node].task); });
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams *params) {
  return api([&](Call &call) {
    auto &launch = taskOf<KernelLaunch>(call.context, node);
    node->argumentPointers.clear();
    for (const Function::Parameter &parameter : launch.function->parameters)
      node->argumentPointers.push_back(launch.arguments.data() + parameter.offset);
    required(params) = {const_cast<void *>(launch.entry),
                        launch.grid,
                        launch.block,
                        static_cast<unsigned>(launch.sharedBytes),
                        node->argumentPointers.data(),
                        nullptr};
  });
}

cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, cudaMemcpy3DParms *params) {
  return api([&](Call &call) {
    const auto &copy = taskOf<Copy>(call.context, node);
    required(params) = {};
    params->srcPtr = pitchedPointer(copy.from, copy.bytes);
    params->dstPtr = pitchedPointer(copy.to, copy.bytes);
    params->extent = copy.bytes;
    params->kind = kDirections[copy.from.isOnDevice][copy.to.isOnDevice];
  });
}

cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, cudaMemsetParams *params) {
  return api([&](Call &call) {
    const auto &fill = taskOf<Fill>(call.context, node);
    required(params) = {.dst = fill.to.pointer,
                        .pitch = fill.to.rowPitch,
                        .value = fill.value,
                        .elementSize = fill.valueBytes,
                        .width = fill.bytes.width / fill.valueBytes,
                        .height = fill.bytes.height};
  });
}

cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, cudaHostNodeParams *params) {
  return api([&](Call &call) { required(params) = taskOf<HostCall>(call.context, node).params; });
}

cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t *graph) {
  return api([&](Call &call) {
    taskOf<ChildGraph>(call.context, node);
    required(graph) = node->bodies.front();
  });
}

cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t *event) {
  return api(
      [&](Call &call) { required(event) = taskOf<EventRecord>(call.context, node).event.get(); });
}

cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t *event) {
  return api(
      [&](Call &call) { required(event) = taskOf<EventWait>(call.context, node).event.get(); });
}

cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node, cudaMemAllocNodeParams *params) {
  return api([&](Call &call) {
    const auto &birth = taskOf<MemoryBirth>(call.context, node);
    required(params) = {};
    params->poolProps.allocType = cudaMemAllocationTypePinned;
    params->poolProps.location = {cudaMemLocationTypeDevice, call.context.ordinal};
    params->bytesize = birth.size;
    params->dptr = birth.pointer;
  });
}

cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void *devPtr) {
  return api([&](Call &call) {
    required(static_cast<void **>(devPtr)) = taskOf<MemoryDeath>(call.context, node).pointer;
  });
}

cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID attr,
                                            const cudaKernelNodeAttrValue *value) {
  return api([&](Call &call) {
    auto &launch = taskOf<KernelLaunch>(call.context, node);
    if (numberOf(attr) == cudaKernelNodeAttributeCooperative)
      makeCooperative(call.context, launch, required(value).cooperative != 0);
    else
      hintOf(*node, attr) = required(value);
  });
}

cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID attr,
                                            cudaKernelNodeAttrValue *value) {
  return api([&](Call &call) {
    const auto &launch = taskOf<KernelLaunch>(call.context, node);
    if (numberOf(attr) == cudaKernelNodeAttributeCooperative)
      required(value).cooperative = launch.isCooperative;
    else
      required(value) = hintOf(*node, attr);
  });
}

cudaError_t cudaGraphKernelNodeCopyAttributes(cudaGraphNode_t dst, cudaGraphNode_t src) {
  return api([&](Call &call) {
    makeCooperative(call.context, taskOf<KernelLaunch>(call.context, dst),
                    taskOf<KernelLaunch>(call.context, src).isCooperative);
    dst->hints = src->hints;
  });
}
