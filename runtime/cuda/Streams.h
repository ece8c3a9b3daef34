// Streams and events. Each stream is a queue; the legacy default stream's implicit synchronisation
// is events between the queues, added only where one of them has had new work.
#pragma once

#include "runtime/cuda/Graph.h"

#include <algorithm>
#include <atomic>
#include <thread>

namespace vx::cuda {

/// One stream capture, shared by the streams that have joined it.
struct Capture {
  Graph *graph = nullptr; ///< Null once the capture has ended.
  CUstream_st *origin = nullptr;
  cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
  std::thread::id thread;
  unsigned long long id = 0;
  bool isInvalidated = false;

  /// Refuses a call, and with it the whole capture.
  [[noreturn]] void fail(cudaError_t error) {
    isInvalidated = true;
    throw Error{error};
  }
};

} // namespace vx::cuda

struct CUstream_st {
  vx::cuda::QueueRef queue;
  unsigned long long id = 0;
  unsigned flags = cudaStreamDefault;
  int priority = 0;
  cudaAccessPolicyWindow accessPolicy{};
  cudaSynchronizationPolicy syncPolicy = cudaSyncPolicyAuto;
  /// The stream stays until its work is done. An exiting thread sets this without the lock.
  std::atomic<bool> isDestroyed = false;

  uint64_t submissions = 0;
  uint64_t seenByLegacy = 0; ///< How many of those the legacy stream has waited for.
  uint64_t seenOfLegacy = 0; ///< How many of the legacy stream's this one has waited for.

  std::shared_ptr<vx::cuda::Capture> capture;
  /// During capture, the nodes on which the next one will depend.
  std::vector<vx::cuda::Node *> frontier;

  bool isBlocking() const { return !(flags & cudaStreamNonBlocking); }

  void extendFrontier(std::span<vx::cuda::Node *const> nodes) {
    for (vx::cuda::Node *node : nodes)
      if (std::ranges::count(frontier, node) == 0)
        frontier.push_back(node);
  }
};

struct CUevent_st {
  unsigned flags = cudaEventDefault;
  vx::cuda::EventRef marker = nullptr; ///< None until it is recorded.
  /// If it was last recorded during a capture, that and its stream's frontier.
  std::shared_ptr<vx::cuda::Capture> capture = nullptr;
  std::vector<vx::cuda::Node *> frontier = {};
};

namespace vx::cuda {

using Stream = ::CUstream_st;
using Event = ::CUevent_st;

/// CUDA's priorities, in which lower is more urgent. Streams only remember theirs.
inline constexpr int kLeastPriority = 0;
inline constexpr int kGreatestPriority = -5;

class Streams {
public:
  explicit Streams(vx_device_h device);

  std::shared_ptr<Stream> create(unsigned flags);
  /// Throws unless the program has created this stream and not destroyed it.
  Stream &find(cudaStream_t handle) const;
  Stream &legacy() const { return *all.front(); }
  /// With the destroyed streams that may still have work.
  const std::vector<std::shared_ptr<Stream>> &list() const { return all; }

  /// Makes the stream wait for what CUDA says precedes its next operation, and returns its queue.
  vx_queue_h prepare(Stream &stream);
  /// The waiting alone, for a call that adds no work.
  void catchUp(Stream &stream);

  void removeFinished();

private:
  vx_device_h device;
  std::vector<std::shared_ptr<Stream>> all;
  unsigned long long created = 0;
};

} // namespace vx::cuda
