#include "runtime/cuda/Runtime.h"

#include "runtime/common/Process.h"

namespace vx::cuda {
namespace {

std::shared_ptr<Context> openContext(Runtime &runtime) {
  // A failure is remembered, so that its reason is printed only once.
  require(runtime.openError == cudaSuccess, runtime.openError);
  if (!runtime.context) {
    vx_device_h device = nullptr;
    if (const vx_result_t result = vx_device_open(0, &device); result != VX_SUCCESS) {
      runtime.openError = result == VX_ERR_DEVICE_LOST ? cudaErrorNoDevice : errorFor(result);
      throw Error{runtime.openError};
    }
    runtime.context = std::make_shared<Context>(device, runtime.registry);
    runtime.hasOpenedDevice = true;
  }
  return runtime.context;
}

} // namespace

ThreadState::~ThreadState() {
  Runtime *runtime = ownStream.expired() ? nullptr : theRuntime();
  if (!runtime)
    return;
  const std::lock_guard lock(runtime->mutex);
  const std::shared_ptr<Stream> stream = ownStream.lock();
  if (runtime->context && runtime->context->streams.contains(stream.get()))
    runtime->context->streams.destroy(*stream);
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
  if (CodeOwner::current() == CodeOwner::Runtime)
    return cudaErrorCudartUnloading;
  const CodeOwner owner(CodeOwner::Runtime);
  ThreadState *thread = currentThread();
  if (!thread)
    return cudaErrorInitializationError;
  try {
    Call call(*theRuntime(), *thread);
    const cudaError_t sticky = call.context.stickyError;
    require(sticky == cudaSuccess || afterFault == AfterFault::Proceed, sticky);
    invoke(body, call);
    return call.result;
  } catch (const Error &error) {
    return thread->lastError = error.code;
  } catch (const std::bad_alloc &) {
    return thread->lastError = cudaErrorMemoryAllocation;
  } catch (const std::exception &) {
    return thread->lastError = cudaErrorUnknown;
  }
}

Call::Call(Runtime &runtime, ThreadState &thread)
    : lock(runtime.mutex), contextHold(openContext(runtime)), runtime(runtime), thread(thread),
      context(*contextHold) {
  // The runtime API makes the primary context current, and never lets go of it.
  if (thread.driverContexts.empty() && !thread.isInDriverCall) {
    thread.driverContexts.push_back(runtime.primaryContext);
    ++runtime.primaryContext->references;
  }
}

Stream &Call::stream(cudaStream_t handle) {
  if (!handle)
    handle = thread.defaultsToOwnStream ? cudaStreamPerThread : cudaStreamLegacy;
  if (handle == cudaStreamLegacy)
    return context.streams.legacy();
  if (handle != cudaStreamPerThread)
    return context.streams.find(handle);
  std::shared_ptr<Stream> own = thread.ownStream.lock();
  if (!context.streams.contains(own.get()))
    thread.ownStream = own = context.streams.create(cudaStreamDefault);
  return *own;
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
  if (stream.capture)
    stream.capture->fail(cudaErrorStreamCaptureUnsupported);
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

void Call::synchronizeDevice() {
  vx_result_t firstError = VX_SUCCESS;
  for (const Backlog &backlog : context.streams.backlogs()) {
    const vx_result_t waited = finish(backlog.stream->queue);
    // That result is for a callback that waits for its own stream, which is then still running.
    if (waited != VX_ERR_NOT_SUPPORTED)
      context.streams.noteFinished(backlog);
    if (firstError == VX_SUCCESS)
      firstError = waited;
  }
  conclude(firstError);
}

void Call::resetDevice() {
  try {
    synchronizeDevice();
  } catch (const Error &error) {
    // Of all errors, only a callback's own call leaves work running.
    require(error.code != cudaErrorNotPermitted, error.code);
  }
  context.programs.saveSharedVariables();
  runtime.context = nullptr;
  thread.lastError = cudaSuccess;
  check(vx_device_reset(context.device));
}

vx_result_t Call::finish(QueueRef queue) {
  lock.unlock();
  const vx_result_t waited = vx_queue_finish(queue.get(), VX_TIMEOUT_INFINITE);
  queue = nullptr;
  lock.lock();
  return waited;
}

// Only here does a fault become sticky. On a real GPU, too, the call straight after a faulty launch
// still succeeds, and this way that does not depend on timing.
void Call::conclude(vx_result_t waited) {
  if (waited == VX_ERR_TIMEOUT) {
    result = cudaErrorNotReady;
    return;
  }
  check(vx_device_flush_output(context.device));
  context.stickyError = faultOf(context.device);
  require(context.stickyError == cudaSuccess, context.stickyError);
  check(waited);
}

void Call::refuseDuringCapture() { context.captures.refuseUnsafeCall(thread.captureMode); }

} // namespace vx::cuda
