// Streams and events. Each stream is a queue; the legacy default stream's implicit synchronisation
// is events between the queues, added only where one of them has had new work.
//
// A program may have very many streams, so no call looks at all of them. Those that concern every
// stream look only at the ones that have had work since the last such call.
#pragma once

#include "runtime/cuda/Captures.h"

struct CUstream_st : std::enable_shared_from_this<CUstream_st> {
  vx::cuda::QueueRef queue;
  unsigned long long id = 0;
  unsigned flags = cudaStreamDefault;
  int priority = 0;
  cudaAccessPolicyWindow accessPolicy{};
  cudaSynchronizationPolicy syncPolicy = cudaSyncPolicyAuto;

  uint64_t submissions = 0;
  uint64_t seenOfLegacy = 0; ///< How many of the legacy stream's this one has waited for.

  std::shared_ptr<vx::cuda::Capture> capture;
  vx::cuda::Frontier frontier;

  bool isBlocking() const { return !(flags & cudaStreamNonBlocking); }

  /// For a call on this stream that a graph cannot hold.
  void refuseIfCapturing() const {
    if (capture)
      capture->fail(cudaErrorStreamCaptureUnsupported);
  }
};

namespace vx::cuda {
class SharedEvent;
} // namespace vx::cuda

struct CUevent_st {
  unsigned flags = cudaEventDefault;
  vx::cuda::EventRef marker = nullptr; ///< None until it is recorded.
  /// If it was last recorded during a capture, that and its stream's frontier.
  std::shared_ptr<vx::cuda::Capture> capture = nullptr;
  std::vector<vx::cuda::Node *> frontier = {};
  std::shared_ptr<vx::cuda::SharedEvent> shared = nullptr; ///< With cudaEventInterprocess.
};

namespace vx::cuda {

using Stream = ::CUstream_st;
using Event = ::CUevent_st;

/// CUDA's priorities, in which lower is more urgent. Streams only remember theirs.
inline constexpr int kLeastPriority = 0;
inline constexpr int kGreatestPriority = -5;

/// All that a stream had been given at some moment.
struct Backlog {
  std::shared_ptr<Stream> stream;
  uint64_t submissions = 0;
};

class Streams {
public:
  explicit Streams(vx_device_h device);

  std::shared_ptr<Stream> create(unsigned flags);
  /// Does not wait: the stream stays until its work is done.
  void destroy(Stream &stream);
  /// Whether this stream has been created and not destroyed.
  bool contains(cudaStream_t handle) const { return live.contains(handle); }
  /// Throws unless it has.
  Stream &find(cudaStream_t handle) const { return live[handle]; }
  Stream &legacy() const { return *legacyStream; }

  /// Makes the stream wait for what CUDA says precedes its next operation, and returns its queue.
  vx_queue_h prepare(Stream &stream);
  /// The waiting alone, for a call that adds no work.
  void catchUp(Stream &stream);

  /// The device is idle once all of these have run.
  std::vector<Backlog> backlogs();
  void noteFinished(const Backlog &backlog);

  /// Keeps memory that any kernel launched so far may use, until they have all ended.
  void holdForWorkInFlight(BufferRef buffer);

private:
  std::shared_ptr<Stream> makeStream(unsigned flags);
  void forget(const Stream &stream);
  void forgetIfGone(const Stream &stream);
  void handOverHeld();

  vx_device_h device;
  /// In all contexts, so that an id is unique in the process.
  static inline unsigned long long created = 0;
  std::shared_ptr<Stream> legacyStream;
  HandleTable<Stream> live;

  /// By id, the other streams that may have work. Releasing a queue waits for its commands, so a
  /// destroyed stream stays here until they have ended.
  std::map<unsigned long long, std::shared_ptr<Stream>> busy;
  /// The blocking ones among them with work that the legacy stream has not yet been made to await.
  std::map<unsigned long long, Stream *> aheadOfLegacy;
  size_t destroyedSinceSweep = 0;
  std::vector<BufferRef> held;
};

} // namespace vx::cuda
