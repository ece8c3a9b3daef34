// Beginning, ending and asking about stream capture.

#include "runtime/cuda/Runtime.h"

#include <unordered_set>

using namespace vx::cuda;

namespace {

/// Whether the origin stream has waited for all the work of the streams that joined the capture.
bool isJoined(const Context &context, const Stream &origin) {
  const auto isCaptured = [&](const Node *node) {
    return context.graphs.nodes.contains(node) && node->serial > origin.capture->nodesBefore;
  };
  std::unordered_set<const Node *> awaited;
  std::vector<Node *> pending = origin.frontier.nodes();
  while (!pending.empty()) {
    const Node *node = pending.back();
    pending.pop_back();
    if (isCaptured(node) && awaited.insert(node).second)
      pending.insert(pending.end(), node->dependencies.begin(), node->dependencies.end());
  }
  for (const std::shared_ptr<Stream> &stream : origin.capture->streams)
    for (const Node *node : stream->frontier.nodes())
      if (isCaptured(node) && !awaited.contains(node))
        return false;
  return true;
}

/// Without a graph, makes one.
Stream &beginCapture(Call &call, cudaStream_t stream, cudaStreamCaptureMode mode, Graph *given) {
  Context &context = call.context;
  Stream &origin = call.stream(stream);
  require(&origin != &context.streams.legacy(), cudaErrorStreamCaptureUnsupported);
  require(!origin.capture, cudaErrorIllegalState);
  Graph *graph = given ? given : context.graphs.graphs.add();
  context.captures.begin(origin, graph, mode);
  origin.capture->ownsGraph = given == nullptr;
  origin.capture->nodesBefore = context.graphs.nodesMade;
  ++graph->captureCount;
  return origin;
}

/// A copy, since the caller may pass the very list that cudaStreamGetCaptureInfo gave it.
std::vector<Node *> dependenciesIn(const Graphs &graphs, const Graph *graph,
                                   const cudaGraphNode_t *nodes, const cudaGraphEdgeData *edgeData,
                                   size_t count) {
  require(graphs.graphs.contains(graph) && (nodes || count == 0));
  for (size_t index = 0; index < count; ++index) {
    require(graphs.nodes[nodes[index]].graph == graph);
    require(!edgeData || isPlain(edgeData[index]), cudaErrorNotSupported);
  }
  return {nodes, nodes + count};
}

} // namespace

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return api([&](Call &call) {
    requireUpTo(mode, cudaStreamCaptureModeRelaxed);
    beginCapture(call, stream, mode, nullptr);
  });
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
                                          const cudaGraphNode_t *dependencies,
                                          const cudaGraphEdgeData *edgeData, size_t numDependencies,
                                          cudaStreamCaptureMode mode) {
  return api([&](Call &call) {
    requireUpTo(mode, cudaStreamCaptureModeRelaxed);
    const std::vector<Node *> nodes =
        dependenciesIn(call.context.graphs, graph, dependencies, edgeData, numDependencies);
    beginCapture(call, stream, mode, graph).frontier.extend(nodes);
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

    const bool ownsGraph = capture.ownsGraph;
    Graphs &graphs = call.context.graphs;
    Graph &captured = graphs.graphs[call.context.captures.end(origin)];
    --captured.captureCount;
    if (error == cudaSuccess && graph)
      *graph = &captured;
    else if (ownsGraph)
      graphs.destroy(&captured);
    require(error == cudaSuccess, error);
  });
}

cudaError_t cudaStreamGetCaptureInfo_v3(cudaStream_t stream, cudaStreamCaptureStatus *status,
                                        unsigned long long *id, cudaGraph_t *graph,
                                        const cudaGraphNode_t **dependencies,
                                        const cudaGraphEdgeData **edgeData,
                                        size_t *numDependencies) {
  return api([&](Call &call) {
    // Unlike any other use of the legacy stream, asking spoils no capture.
    if (stream == cudaStreamLegacy || (!stream && !call.thread.defaultsToOwnStream))
      require(!call.context.captures.forbidsLegacyStream(), cudaErrorStreamCaptureImplicit);
    Stream &known = call.stream(stream);
    require(dependencies || !edgeData);
    required(status) = cudaStreamCaptureStatusNone;
    if (!known.capture)
      return;
    *status = known.capture->isInvalidated ? cudaStreamCaptureStatusInvalidated
                                           : cudaStreamCaptureStatusActive;
    reportIfAsked(id, known.capture->id);
    reportIfAsked(graph, known.capture->graph);
    reportIfAsked(dependencies, known.frontier.nodes().data());
    if (edgeData)
      *edgeData = known.frontier.edgeData();
    reportIfAsked(numDependencies, known.frontier.nodes().size());
  });
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus *status,
                                     unsigned long long *id, cudaGraph_t *graph,
                                     const cudaGraphNode_t **dependencies,
                                     size_t *numDependencies) {
  return cudaStreamGetCaptureInfo_v3(stream, status, id, graph, dependencies, nullptr,
                                     numDependencies);
}

cudaError_t cudaStreamGetCaptureInfo_v2(cudaStream_t stream, cudaStreamCaptureStatus *status,
                                        unsigned long long *id, cudaGraph_t *graph,
                                        const cudaGraphNode_t **dependencies,
                                        size_t *numDependencies) {
  return cudaStreamGetCaptureInfo(stream, status, id, graph, dependencies, numDependencies);
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus *status) {
  return cudaStreamGetCaptureInfo(stream, status);
}

cudaError_t cudaStreamUpdateCaptureDependencies_v2(cudaStream_t stream,
                                                   cudaGraphNode_t *dependencies,
                                                   const cudaGraphEdgeData *edgeData,
                                                   size_t numDependencies, unsigned flags) {
  return api([&](Call &call) {
    Stream &known = call.stream(stream);
    require(known.capture != nullptr, cudaErrorIllegalState);
    require(!known.capture->isInvalidated, cudaErrorStreamCaptureInvalidated);
    requireOnly(flags, cudaStreamSetCaptureDependencies);
    const std::vector<Node *> nodes = dependenciesIn(call.context.graphs, known.capture->graph,
                                                     dependencies, edgeData, numDependencies);
    if (flags == cudaStreamSetCaptureDependencies)
      known.frontier = {};
    known.frontier.extend(nodes);
  });
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t *dependencies,
                                                size_t numDependencies, unsigned flags) {
  return cudaStreamUpdateCaptureDependencies_v2(stream, dependencies, nullptr, numDependencies,
                                                flags);
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode *mode) {
  return api([&](Call &call) {
    requireUpTo(required(mode), cudaStreamCaptureModeRelaxed);
    std::swap(*mode, call.thread.captureMode);
  });
}
