#include "runtime/cuda/Captures.h"

#include "runtime/cuda/Streams.h"

namespace vx::cuda {

void Frontier::extend(std::span<Node *const> added) {
  for (Node *node : added)
    if (present.insert(node).second)
      inOrder.push_back(node);
}

// A capture and its streams hold each other.
Captures::~Captures() {
  for (const auto &[key, capture] : open)
    capture->streams.clear();
}

void Captures::begin(Stream &origin, Graph *graph, cudaStreamCaptureMode mode) {
  const auto capture =
      std::make_shared<Capture>(Capture{graph, &origin, mode, std::this_thread::get_id(), ++begun});
  open.emplace(keyOf(*capture), capture);
  join(origin, capture);
}

void Captures::join(Stream &stream, const std::shared_ptr<Capture> &capture) {
  if (stream.capture == capture)
    return;
  capture->streams.push_back(stream.shared_from_this());
  if (stream.isBlocking())
    withBlockingStreams.emplace(keyOf(*capture), capture.get());
  stream.capture = capture;
}

Graph *Captures::end(Stream &origin) {
  const std::shared_ptr<Capture> capture = origin.capture;
  open.erase(keyOf(*capture));
  withBlockingStreams.erase(keyOf(*capture));
  for (const std::shared_ptr<Stream> &stream : std::exchange(capture->streams, {})) {
    stream->capture = nullptr;
    stream->frontier = {};
  }
  return std::exchange(capture->graph, nullptr);
}

void Captures::refuseDeviceWait() {
  if (!open.empty())
    open.begin()->second->fail(cudaErrorStreamCaptureUnsupported);
}

void Captures::refuseLegacyStream() {
  if (forbidsLegacyStream())
    withBlockingStreams.begin()->second->fail(cudaErrorStreamCaptureImplicit);
}

void Captures::refuseUnsafeCall(cudaStreamCaptureMode threadMode) {
  if (threadMode == cudaStreamCaptureModeRelaxed)
    return;
  const std::thread::id self = std::this_thread::get_id();
  for (const auto mode : {cudaStreamCaptureModeGlobal, cudaStreamCaptureModeThreadLocal}) {
    const bool bothAreGlobal = mode == cudaStreamCaptureModeGlobal && mode == threadMode;
    // The id of no thread comes before all others.
    const auto first = open.lower_bound({mode, bothAreGlobal ? std::thread::id() : self, 0});
    if (first == open.end())
      return;
    Capture &capture = *first->second;
    if (capture.mode == mode && (bothAreGlobal || capture.thread == self))
      capture.fail(cudaErrorStreamCaptureUnsupported);
  }
}

} // namespace vx::cuda
