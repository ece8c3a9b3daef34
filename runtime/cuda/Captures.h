// The stream captures that are under way, kept so that a call finds the one it disturbs at once.
#pragma once

#include "runtime/cuda/Graph.h"

#include <thread>
#include <tuple>
#include <unordered_set>

namespace vx::cuda {

/// The nodes on which a capturing stream's next one will depend.
class Frontier {
public:
  void extend(std::span<Node *const> added);
  const std::vector<Node *> &nodes() const { return inOrder; }
  /// For each node. A capture makes only plain edges.
  const cudaGraphEdgeData *edgeData() {
    plainEdges.resize(inOrder.size());
    return plainEdges.data();
  }

private:
  std::vector<Node *> inOrder;
  std::unordered_set<const Node *> present;
  std::vector<cudaGraphEdgeData> plainEdges;
};

/// One stream capture, shared by the streams that have joined it.
struct Capture {
  Graph *graph = nullptr; ///< Null once the capture has ended.
  CUstream_st *origin = nullptr;
  cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
  std::thread::id thread;
  unsigned long long id = 0;
  bool isInvalidated = false;
  bool ownsGraph = true;    ///< Unless the program gave it one.
  uint64_t nodesBefore = 0; ///< Nodes with a serial up to this are older than the capture.
  /// With the origin, and with those that the program has destroyed since they joined.
  std::vector<std::shared_ptr<CUstream_st>> streams = {};

  /// Refuses a call, and with it the whole capture.
  [[noreturn]] void fail(cudaError_t error) {
    isInvalidated = true;
    throw Error{error};
  }
};

class Captures {
public:
  ~Captures();

  void begin(CUstream_st &origin, Graph *graph, cudaStreamCaptureMode mode);
  void join(CUstream_st &stream, const std::shared_ptr<Capture> &capture);
  /// Frees all streams from the capture, and returns its graph.
  Graph *end(CUstream_st &origin);

  bool forbidsLegacyStream() const { return !withBlockingStreams.empty(); }

  /// Each of these fails a capture, if there is one that forbids such a call.
  void refuseDeviceWait();
  void refuseLegacyStream();
  /// For a call that could not be replayed, from a thread that is in this mode.
  void refuseUnsafeCall(cudaStreamCaptureMode threadMode);

private:
  using Key = std::tuple<cudaStreamCaptureMode, std::thread::id, unsigned long long>;
  static Key keyOf(const Capture &capture) { return {capture.mode, capture.thread, capture.id}; }

  std::map<Key, std::shared_ptr<Capture>> open;
  std::map<Key, Capture *> withBlockingStreams;
  unsigned long long begun = 0;
};

} // namespace vx::cuda
