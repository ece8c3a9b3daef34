// Beginning, ending and asking about stream capture.

#include "runtime/cuda/Runtime.h"

#include <unordered_set>

using namespace vx::cuda;

namespace {

/// Whether the origin stream has waited for all the work of the streams that joined the capture.
bool isJoined(const Context &context, const Stream &origin) {
  std::unordered_set<const Node *> awaited;
  std::vector<Node *> pending = origin.frontier.nodes();
  while (!pending.empty()) {
    const Node &node = context.graphs.nodes[pending.back()];
    pending.pop_back();
    if (awaited.insert(&node).second)
      pending.insert(pending.end(), node.dependencies.begin(), node.dependencies.end());
  }
  for (const std::shared_ptr<Stream> &stream : origin.capture->streams)
    for (const Node *node : stream->frontier.nodes())
      if (!awaited.contains(node))
        return false;
  return true;
}

} // namespace

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return api([&](Call &call) {
    requireUpTo(mode, cudaStreamCaptureModeRelaxed);
    Context &context = call.context;
    Stream &origin = call.stream(stream);
    require(&origin != &context.streams.legacy(), cudaErrorStreamCaptureUnsupported);
    require(!origin.capture, cudaErrorIllegalState);
    context.captures.begin(origin, context.graphs.graphs.add(), mode);
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph) {
  return api([&](Call &call) {
    Stream &origin = call.stream(stream);
    reportIfAsked(graph, nullptr);
    require(origin.capture != nullptr, cudaErrorIllegalState);
    Capture &capture = *origin.capture;
    if (capture.origin != &origin)
      capture.fail(cudaErrorStreamCaptureUnmatched);

    cudaError_t error = cudaSuccess;
    if (capture.mode != cudaStreamCaptureModeRelaxed &&
        capture.thread != std::this_thread::get_id())
      error = cudaErrorStreamCaptureWrongThread;
    else if (capture.isInvalidated)
      error = cudaErrorStreamCaptureInvalidated;
    else if (!isJoined(call.context, origin))
      error = cudaErrorStreamCaptureUnjoined;

    Graph *captured = call.context.captures.end(origin);
    if (error == cudaSuccess && graph)
      *graph = captured;
    else
      call.context.graphs.destroy(captured);
    require(error == cudaSuccess, error);
  });
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus *status,
                                     unsigned long long *id, cudaGraph_t *graph,
                                     const cudaGraphNode_t **dependencies,
                                     size_t *numDependencies) {
  return api([&](Call &call) {
    const Stream &known = call.stream(stream);
    required(status) = cudaStreamCaptureStatusNone;
    if (!known.capture)
      return;
    *status = known.capture->isInvalidated ? cudaStreamCaptureStatusInvalidated
                                           : cudaStreamCaptureStatusActive;
    reportIfAsked(id, known.capture->id);
    reportIfAsked(graph, known.capture->graph);
    reportIfAsked(dependencies, known.frontier.nodes().data());
    reportIfAsked(numDependencies, known.frontier.nodes().size());
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus *status) {
  return cudaStreamGetCaptureInfo(stream, status);
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t *dependencies,
                                                size_t numDependencies, unsigned flags) {
  return api([&](Call &call) {
    Stream &known = call.stream(stream);
    require(known.capture != nullptr, cudaErrorIllegalState);
    requireOnly(flags, cudaStreamSetCaptureDependencies);
    require(dependencies || numDependencies == 0);
    // A copy, since the caller may pass the very list that cudaStreamGetCaptureInfo gave it.
    const std::vector<Node *> nodes(dependencies, dependencies + numDependencies);
    for (const Node *node : nodes)
      require(call.context.graphs.nodes[node].graph == known.capture->graph);
    if (flags == cudaStreamSetCaptureDependencies)
      known.frontier = {};
    known.frontier.extend(nodes);
  });
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode *mode) {
  return api([&](Call &call) {
    requireUpTo(required(mode), cudaStreamCaptureModeRelaxed);
    std::swap(*mode, call.thread.captureMode);
  });
}
