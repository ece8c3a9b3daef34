// The frame of every CUDA call.
//
// One lock guards all of the CUDA runtime's state. A call holds it throughout, except while it
// waits for the device; nothing else that it does takes long.
#pragma once

#include "runtime/cuda/Context.h"

#include <mutex>

#include <pthread.h>

struct CUctx_st {
  unsigned flags = 0;
  unsigned references = 0;
};

namespace vx::cuda {

struct CallConfiguration {
  dim3 grid;
  dim3 block;
  size_t sharedBytes;
  cudaStream_t stream;
};

struct ThreadState {
  ~ThreadState();

  cudaError_t lastError = cudaSuccess;
  /// A stack, since the arguments of one <<<>>> may contain another.
  std::vector<CallConfiguration> configurations;
  /// Set for the length of a call that came through a _ptsz entry point.
  bool defaultsToOwnStream = false;
  std::weak_ptr<Stream> ownStream;
  cudaStreamCaptureMode captureMode = cudaStreamCaptureModeGlobal;
  /// The driver API's stack of current contexts.
  std::vector<CUctx_st *> driverContexts;
  bool isInDriverCall = false;
};

struct Runtime {
  Runtime();
  ~Runtime();

  std::mutex mutex;
  /// A thread_local would end before static destructors.
  pthread_key_t threadKey{};
  Registry registry;
  std::shared_ptr<Context> context; ///< None before the first call and after a reset.
  cudaError_t openError = cudaSuccess;
  std::atomic<bool> hasOpenedDevice = false; ///< Read without the lock.

  /// The driver API's contexts are all names for the one above.
  HandleTable<CUctx_st, cudaErrorDeviceUninitialized> driverContexts;
  CUctx_st *const primaryContext = driverContexts.add();
};

/// Null if this process cannot use CUDA, as after a fork.
Runtime *theRuntime();
ThreadState *currentThread();

/// A call in progress, with the device open.
class Call {
public:
  Call(Runtime &runtime, ThreadState &thread);

  /// Resolves the default streams too.
  Stream &stream(cudaStream_t handle);
  /// Enqueues the operation, or adds it to the graph that the stream is capturing.
  void submit(Stream &stream, Task task);

  /// The queue that is empty when the stream, by CUDA's rules, is done.
  const QueueRef &queueToAwait(Stream &stream);

  /// These release the lock while they wait, so no reference into the context outlasts them. They
  /// print what kernels have printed, and throw if one has faulted.
  void synchronize(Stream &stream);
  void synchronize(const EventRef &marker);
  void synchronizeDevice();
  /// Waits likewise, and leaves a fresh context for the next call.
  void resetDevice();
  /// Ends a call that has waited or polled, with libvortex's result.
  void conclude(vx_result_t waited);

  /// For calls that could not be replayed: fails the captures whose mode forbids them.
  void refuseDuringCapture();

private:
  vx_result_t finish(QueueRef queue);

  std::unique_lock<std::mutex> lock;
  /// Another thread may reset the device while this one waits.
  std::shared_ptr<Context> contextHold;

public:
  Runtime &runtime;
  ThreadState &thread;
  Context &context;
  /// For an answer that is not an error: cudaErrorNotReady.
  cudaError_t result = cudaSuccess;
};

enum class AfterFault { Fail, Proceed };

cudaError_t runCall(void (*invoke)(void *body, Call &call), void *body, AfterFault afterFault);

/// Runs the body of an API function, and records its error for cudaGetLastError.
template <class Body> cudaError_t api(Body body, AfterFault afterFault = AfterFault::Fail) {
  return runCall([](void *erased, Call &call) { (*static_cast<Body *>(erased))(call); }, &body,
                 afterFault);
}

} // namespace vx::cuda
