#include "runtime/cuda/Runtime.h"

#include "runtime/common/Process.h"
#include "runtime/cuda/ErrorLog.h"

namespace vx::cuda {
namespace {

/// Turns what `run` throws into the thread's last error.
template <class Run> cudaError_t runGuarded(Run run) {
  if (CodeOwner::current() == CodeOwner::Runtime)
    return cudaErrorCudartUnloading;
  const CodeOwner owner(CodeOwner::Runtime);
  ThreadState *thread = currentThread();
  if (!thread)
    return cudaErrorInitializationError;
  try {
    return run(*theRuntime(), *thread);
  } catch (const Error &error) {
    logError(error.code);
    if (!thread->isInDriverCall)
      noteFailedCall(error.code, cudaGetErrorName(error.code), /*isLastError=*/true);
    return thread->lastError = error.code;
  } catch (const std::bad_alloc &) {
    return thread->lastError = cudaErrorMemoryAllocation;
  } catch (const std::exception &) {
    return thread->lastError = cudaErrorUnknown;
  }
}

} // namespace

ThreadState::~ThreadState() {
  Runtime *runtime = ownStreams.empty() ? nullptr : theRuntime();
  if (!runtime)
    return;
  const std::lock_guard lock(runtime->mutex);
  for (const std::weak_ptr<Stream> &own : ownStreams)
    if (const std::shared_ptr<Stream> stream = own.lock())
      if (Context *owner = runtime->contexts.ownerOf(stream.get()))
        owner->streams.destroy(*stream);
}

Runtime::Runtime() {
  if (pthread_key_create(&threadKey, [](void *state) { delete static_cast<ThreadState *>(state); }))
    throw std::bad_alloc();
}

Runtime::~Runtime() { pthread_key_delete(threadKey); }

Runtime *theRuntime() {
  try {
    // It is never destroyed, so static destructors may use it.
    static auto *const runtime = new Runtime;
    return isDisowned() ? nullptr : runtime;
  } catch (const std::exception &) {
    return nullptr;
  }
}

ThreadState *currentThread() {
  const Runtime *runtime = theRuntime();
  if (!runtime)
    return nullptr;
  auto *state = static_cast<ThreadState *>(pthread_getspecific(runtime->threadKey));
  if (!state) {
    state = new (std::nothrow) ThreadState;
    pthread_setspecific(runtime->threadKey, state);
  }
  return state;
}

cudaError_t runCall(void (*invoke)(void *body, Call &call), void *body, AfterFault afterFault) {
  return runGuarded([&](Runtime &runtime, ThreadState &thread) {
    for (const void *visited = nullptr;;) {
      Call call(runtime, thread, visited);
      const cudaError_t sticky = call.context.stickyError;
      require(sticky == cudaSuccess || afterFault == AfterFault::Proceed, sticky);
      try {
        invoke(body, call);
        return call.result;
      } catch (const Error &error) {
        if (visited || !error.unknown || !runtime.contexts.ownerOf(error.unknown))
          throw;
        visited = error.unknown;
      }
    }
  });
}

cudaError_t runBareCall(void (*invoke)(void *body, BareCall &call), void *body) {
  return runGuarded([&](Runtime &runtime, ThreadState &thread) {
    BareCall call(runtime, thread);
    invoke(body, call);
    return call.result;
  });
}

void requireCurrentDevice(const Context &context) {
  const auto &stack = currentThread()->contextStack;
  require(!stack.empty() && stack.back()->ordinal == context.ordinal,
          cudaErrorInvalidResourceHandle);
}

BareCall::BareCall(Runtime &runtime, ThreadState &thread)
    : lock(runtime.mutex), runtime(runtime), thread(thread), contexts(runtime.contexts) {
  if (!runtime.isInitialized) {
    contexts.initialize();
    runtime.isInitialized = true;
  }
  if (thread.contextStack.empty() && !thread.isInDriverCall)
    makeCurrent(contexts.primary(0));
}

CUctx_st &BareCall::current() const {
  require(!thread.contextStack.empty(), cudaErrorDeviceUninitialized);
  return *thread.contextStack.back();
}

void BareCall::makeCurrent(CUctx_st &handle) {
  if (thread.contextStack.empty())
    thread.contextStack.emplace_back();
  thread.contextStack.back() = handle.shared_from_this();
}

void BareCall::close(CUctx_st &handle) {
  // Another thread may close it meanwhile.
  const std::shared_ptr<CUctx_st> handleHold = handle.shared_from_this();
  const std::shared_ptr<Context> closing = handle.context;
  if (closing) {
    // Of all errors, only a callback's own call leaves work running.
    require(finishAll(*closing) != VX_ERR_NOT_SUPPORTED, cudaErrorNotPermitted);
    vx_device_flush_output(closing->device);
  }
  if (handle.context == closing && !handle.isDestroyed)
    contexts.close(handle);
}

vx_result_t BareCall::finish(QueueRef queue) {
  lock.unlock();
  const vx_result_t waited = vx_queue_finish(queue.get(), VX_TIMEOUT_INFINITE);
  queue = nullptr;
  lock.lock();
  return waited;
}

vx_result_t BareCall::finishAll(Context &awaited) {
  vx_result_t firstError = VX_SUCCESS;
  for (const Backlog &backlog : awaited.streams.backlogs()) {
    const vx_result_t waited = finish(backlog.stream->queue);
    // That result is for a callback that waits for its own stream, which is then still running.
    if (waited != VX_ERR_NOT_SUPPORTED)
      awaited.streams.noteFinished(backlog);
    if (firstError == VX_SUCCESS)
      firstError = waited;
  }
  return firstError;
}

Call::Call(Runtime &runtime, ThreadState &thread, const void *visited)
    : BareCall(runtime, thread), contextHold(enter(visited)), context(*contextHold) {}

std::shared_ptr<Context> Call::enter(const void *visited) {
  const Context *owner = visited ? contexts.ownerOf(visited) : nullptr;
  thread.isVisiting = owner != nullptr;
  if (owner)
    return owner->handle->context;
  // Some of the driver API's calls need no current context, since they name an object.
  if (thread.contextStack.empty())
    return contexts.active().empty() ? contexts.activate(contexts.primary(0))
                                     : contexts.active().front();
  current().isUsedByRuntime |= !thread.isInDriverCall;
  return contexts.activate(current());
}

Context &Call::contextOn(int ordinal) {
  if (ordinal == context.ordinal)
    return context;
  CUctx_st &primary = contexts.primary(ordinal);
  primary.isUsedByRuntime = true;
  return *contexts.activate(primary);
}

const std::shared_ptr<Event> &Call::anyEvent(cudaEvent_t handle) const {
  const Context *owner = contexts.ownerOf(handle);
  require(owner && owner->events.contains(handle), cudaErrorInvalidResourceHandle);
  return owner->events.share(handle);
}

Stream &Call::stream(cudaStream_t handle) {
  if (!handle)
    handle = thread.defaultsToOwnStream ? cudaStreamPerThread : cudaStreamLegacy;
  if (handle != cudaStreamLegacy && handle != cudaStreamPerThread)
    return context.streams.find(handle);
  // The default streams are those of the current context.
  require(!thread.isVisiting, cudaErrorInvalidResourceHandle);
  if (handle == cudaStreamLegacy) {
    context.captures.refuseLegacyStream();
    return context.streams.legacy();
  }
  for (const std::weak_ptr<Stream> &own : thread.ownStreams)
    if (Stream *known = own.lock().get(); context.streams.contains(known))
      return *known;
  std::erase_if(thread.ownStreams, std::mem_fn(&std::weak_ptr<Stream>::expired));
  return *thread.ownStreams.emplace_back(context.streams.create(cudaStreamDefault)).lock();
}

void Call::submit(Stream &stream, Task task) {
  if (!stream.capture) {
    enqueue(context, context.streams.prepare(stream), task);
    return;
  }
  require(!stream.capture->isInvalidated, cudaErrorStreamCaptureInvalidated);
  Graph &graph = context.graphs.graphs[stream.capture->graph];
  Node *node = context.graphs.addNode(graph, stream.frontier.nodes(), std::move(task));
  stream.frontier = {};
  stream.frontier.extend({&node, 1});
}

const QueueRef &Call::queueToAwait(Stream &stream) {
  stream.refuseIfCapturing();
  if (&stream == &context.streams.legacy())
    context.streams.catchUp(stream);
  return stream.queue;
}

void Call::synchronize(Stream &stream) { conclude(finish(queueToAwait(stream))); }

void Call::synchronize(const EventRef &marker) {
  // A copy, since another thread may record the event again.
  const EventRef awaited = marker; // NOLINT(performance-unnecessary-copy-initialization)
  lock.unlock();
  const vx_result_t waited = vx_event_wait_value(awaited.get(), 1, VX_TIMEOUT_INFINITE);
  lock.lock();
  conclude(waited);
}

void Call::synchronizeDevice() { conclude(finishAll(context)); }

// A copy, since contexts may come and go meanwhile.
void Call::synchronizeAll() { synchronizeWith(std::vector(contexts.active())); }

void Call::synchronizeUsers(const Allocation &memory) {
  std::vector<std::shared_ptr<Context>> users;
  for (const std::shared_ptr<Context> &other : contexts.active())
    if (!memory.isOnDevice() || std::ranges::count(other->peers, &context) != 0)
      users.push_back(other);
  synchronizeWith(users);
}

// The others' faults stay on their devices, for their own calls to find.
void Call::synchronizeWith(const std::vector<std::shared_ptr<Context>> &others) {
  for (const std::shared_ptr<Context> &other : others)
    if (other != contextHold)
      finishAll(*other);
  synchronizeDevice();
}

// Only here does a fault become sticky. On a real GPU, too, the call straight after a faulty launch
// still succeeds, and this way that does not depend on timing.
void Call::conclude(vx_result_t waited) {
  if (waited == VX_ERR_TIMEOUT) {
    result = cudaErrorNotReady;
    return;
  }
  context.allocations.trimPools();
  check(vx_device_flush_output(context.device));
  if (context.stickyError == cudaSuccess)
    context.stickyError = faultOf(context.device);
  require(context.stickyError == cudaSuccess, context.stickyError);
  // The work may have waited for an event of another device, which a fault there has cancelled.
  if (waited == VX_ERR_DEVICE_LOST)
    for (const std::shared_ptr<Context> &other : contexts.active())
      require(faultOf(other->device) == cudaSuccess, faultOf(other->device));
  check(waited);
}

void Call::refuseDuringCapture() { context.captures.refuseUnsafeCall(thread.captureMode); }

} // namespace vx::cuda
