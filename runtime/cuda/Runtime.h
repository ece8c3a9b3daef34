// The frame of every CUDA call.
//
// One lock guards all of the CUDA runtime's state. A call holds it throughout, except while it
// waits for the device; nothing else that it does takes long.
//
// A call works in the thread's current context. If it meets an object of another context, such as a
// stream of another device, it starts again as a visitor in that one. So a body must look up its
// handles before it changes anything.
#pragma once

#include "runtime/cuda/Contexts.h"

#include <mutex>

#include <pthread.h>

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
  /// At most one in each context.
  std::vector<std::weak_ptr<Stream>> ownStreams;
  cudaStreamCaptureMode captureMode = cudaStreamCaptureModeGlobal;
  /// The last is the current one.
  std::vector<std::shared_ptr<CUctx_st>> contextStack;
  bool isInDriverCall = false;
  /// Set for the length of a call that works in a context other than the current one.
  bool isVisiting = false;
};

struct Runtime {
  Runtime();
  ~Runtime();

  std::mutex mutex;
  /// A thread_local would end before static destructors.
  pthread_key_t threadKey{};
  Contexts contexts;
  std::atomic<bool> isInitialized = false; ///< Read without the lock.
};

/// Null if this process cannot use CUDA, as after a fork.
Runtime *theRuntime();
ThreadState *currentThread();

/// A call in progress that needs no context, and so makes none active.
class BareCall {
public:
  BareCall(Runtime &runtime, ThreadState &thread);

  /// Throws if the thread has none, which only the driver API allows.
  CUctx_st &current() const;
  /// Puts it in the place of the current one.
  void makeCurrent(CUctx_st &handle);
  /// Waits for the context's work, and then closes it.
  void close(CUctx_st &handle);

protected:
  /// These release the lock while they wait, and give the first error.
  vx_result_t finish(QueueRef queue);
  vx_result_t finishAll(Context &awaited);

  std::unique_lock<std::mutex> lock;

public:
  Runtime &runtime;
  ThreadState &thread;
  Contexts &contexts;
  /// For an answer that is not an error: cudaErrorNotReady.
  cudaError_t result = cudaSuccess;
};

/// A call in progress in a context.
class Call : public BareCall {
public:
  /// Works in the context that owns `visited`, if there is one, and else in the current one.
  Call(Runtime &runtime, ThreadState &thread, const void *visited);
  ~Call() { thread.isVisiting = false; }

  /// The call's context if it is on that device, and else the device's primary one.
  Context &contextOn(int ordinal);
  /// An event of any context.
  const std::shared_ptr<Event> &anyEvent(cudaEvent_t handle) const;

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
  /// These also wait for other contexts: for all, or for those that can access this memory.
  void synchronizeAll();
  void synchronizeUsers(const Allocation &memory);
  /// Ends a call that has waited or polled, with libvortex's result.
  void conclude(vx_result_t waited);

  /// For calls that could not be replayed: fails the captures whose mode forbids them.
  void refuseDuringCapture();

private:
  std::shared_ptr<Context> enter(const void *visited);
  void synchronizeWith(const std::vector<std::shared_ptr<Context>> &others);

  /// Another thread may close the context while this one waits.
  std::shared_ptr<Context> contextHold;

public:
  Context &context;
};

enum class AfterFault { Fail, Proceed };

cudaError_t runCall(void (*invoke)(void *body, Call &call), void *body, AfterFault afterFault);
cudaError_t runBareCall(void (*invoke)(void *body, BareCall &call), void *body);

/// Runs the body of an API function, and records its error for cudaGetLastError.
template <class Body> cudaError_t api(Body body, AfterFault afterFault = AfterFault::Fail) {
  return runCall([](void *erased, Call &call) { (*static_cast<Body *>(erased))(call); }, &body,
                 afterFault);
}

/// The same for a body that takes a BareCall. It also runs after a fault.
template <class Body> cudaError_t bareApi(Body body) {
  return runBareCall([](void *erased, BareCall &call) { (*static_cast<Body *>(erased))(call); },
                     &body);
}

/// As on a GPU, a kernel cannot be given to a stream or a graph of another device.
void requireCurrentDevice(const Context &context);

} // namespace vx::cuda
