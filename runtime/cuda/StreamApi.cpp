// The functions on streams and events, but for those that begin and end a capture.

#include "runtime/cuda/Runtime.h"
#include "runtime/cuda/SharedEvent.h"

using namespace vx::cuda;

namespace {

constexpr float kNsPerMs = 1e6F;

bool isBeingCaptured(const Event &event) { return event.capture && event.capture->graph; }

/// An event that was last recorded in a capture stands for no work that ever runs.
const EventRef &markerOf(const Event &event) {
  require(!event.capture, isBeingCaptured(event) ? cudaErrorCapturedEvent : cudaErrorInvalidValue);
  return event.marker;
}

const EventRef &markerToAwait(Call &call, cudaEvent_t handle) {
  catchUpWithOthers(call.context.events[handle]);
  const Event &event = call.context.events[handle];
  if (isBeingCaptured(event))
    event.capture->fail(cudaErrorCapturedEvent);
  call.refuseDuringCapture();
  return markerOf(event);
}

Stream &streamOutsideCapture(Call &call, cudaStream_t handle) {
  Stream &stream = call.stream(handle);
  stream.refuseIfCapturing();
  return stream;
}

/// Waiting for a captured event draws the stream into the capture.
void joinCapture(Call &call, Stream &stream, const Event &event) {
  // A graph belongs to one context.
  if (call.contexts.ownerOf(&event) != &call.context)
    event.capture->fail(cudaErrorStreamCaptureUnsupported);
  if (&stream == &call.context.streams.legacy())
    event.capture->fail(cudaErrorStreamCaptureImplicit);
  if (stream.capture && stream.capture != event.capture)
    stream.capture->fail(cudaErrorStreamCaptureMerge);
  call.context.captures.join(stream, event.capture);
  stream.frontier.extend(event.frontier);
}

} // namespace

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority) {
  return api([&](Call &call) {
    require(stream != nullptr);
    requireOnly(flags, cudaStreamNonBlocking);
    *stream = call.context.streams.create(flags).get();
    (*stream)->priority = std::clamp(priority, kGreatestPriority, kLeastPriority);
  });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) {
  return cudaStreamCreateWithPriority(stream, flags, kLeastPriority);
}

cudaError_t cudaStreamCreate(cudaStream_t *stream) {
  return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return api([&](Call &call) {
    Stream &known = call.context.streams.find(stream);
    if (known.capture && known.capture->origin == &known)
      known.capture->fail(cudaErrorStreamCaptureUnsupported);
    call.context.streams.destroy(known);
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return api([&](Call &call) {
    call.refuseDuringCapture();
    call.synchronize(call.stream(stream));
  });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return api([&](Call &call) {
    call.refuseDuringCapture();
    call.conclude(vx_queue_finish(call.queueToAwait(call.stream(stream)).get(), 0));
  });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  return api([&](Call &call) {
    requireOnly(flags, cudaEventWaitExternal);
    Stream &waiter = call.stream(stream);
    const std::shared_ptr<Event> &awaited = call.anyEvent(event);
    catchUpWithOthers(*awaited);
    const bool isExternal = flags & cudaEventWaitExternal;
    require(!isExternal || waiter.capture, cudaErrorIllegalState);
    if (!isExternal && isBeingCaptured(*awaited))
      joinCapture(call, waiter, *awaited);
    else if (isExternal || (markerOf(*awaited) && !waiter.capture))
      call.submit(waiter, EventWait{awaited});
    else if (awaited->marker)
      waiter.capture->fail(cudaErrorStreamCaptureIsolation);
  });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback,
                                  void *userData, unsigned flags) {
  return api([&](Call &call) {
    require(callback && flags == 0);
    Stream &target = streamOutsideCapture(call, stream);
    call.submit(target, HostCall{[=](cudaError_t status) { callback(stream, status, userData); }});
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t fn, void *userData) {
  return api([&](Call &call) { call.submit(call.stream(stream), makeHostCall({fn, userData})); });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned *flags) {
  return api([&](Call &call) { required(flags) = streamOutsideCapture(call, stream).flags; });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int *priority) {
  return api([&](Call &call) { required(priority) = call.stream(stream).priority; });
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long *streamId) {
  return api([&](Call &call) { required(streamId) = streamOutsideCapture(call, stream).id; });
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int *device) {
  return api([&](Call &call) {
    streamOutsideCapture(call, stream);
    required(device) = call.context.ordinal;
  });
}

cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID attr,
                                   const cudaStreamAttrValue *value) {
  return api([&](Call &call) {
    Stream &target = call.stream(stream);
    if (attr == cudaStreamAttributeAccessPolicyWindow)
      target.accessPolicy = required(value).accessPolicyWindow;
    else if (attr == cudaStreamAttributeSynchronizationPolicy)
      target.syncPolicy = required(value).syncPolicy;
    else if (attr == cudaStreamAttributePriority)
      target.priority = std::clamp(required(value).priority, kGreatestPriority, kLeastPriority);
    else
      throw Error{cudaErrorInvalidValue};
  });
}

cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaStreamAttrID attr,
                                   cudaStreamAttrValue *value) {
  return api([&](Call &call) {
    const Stream &source = call.stream(stream);
    if (attr == cudaStreamAttributeAccessPolicyWindow)
      required(value).accessPolicyWindow = source.accessPolicy;
    else if (attr == cudaStreamAttributeSynchronizationPolicy)
      required(value).syncPolicy = source.syncPolicy;
    else if (attr == cudaStreamAttributePriority)
      required(value).priority = source.priority;
    else
      throw Error{cudaErrorInvalidValue};
  });
}

cudaError_t cudaStreamCopyAttributes(cudaStream_t dst, cudaStream_t src) {
  return api([&](Call &call) {
    Stream &target = call.stream(dst);
    const Stream &source = call.stream(src);
    target.accessPolicy = source.accessPolicy;
    target.syncPolicy = source.syncPolicy;
    target.priority = source.priority;
  });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
  return api([&](Call &call) {
    require(event != nullptr);
    requireOnly(flags, cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess);
    Event made{flags};
    if (flags & cudaEventInterprocess) {
      require(flags & cudaEventDisableTiming);
      made.shared = std::make_shared<SharedEvent>(call.context.device);
    }
    *event = call.context.events.add(made);
  });
}

cudaError_t cudaEventCreate(cudaEvent_t *event) {
  return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return api([&](Call &call) { call.context.events.remove(event); });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return api([&](Call &call) {
    requireOnly(flags, cudaEventRecordExternal);
    Stream &target = call.stream(stream);
    const std::shared_ptr<Event> &recorded = call.context.events.share(event);
    require(target.capture || !(flags & cudaEventRecordExternal), cudaErrorIllegalState);
    if (!target.capture || flags & cudaEventRecordExternal) {
      call.submit(target, EventRecord{recorded});
      return;
    }
    *recorded = {recorded->flags, nullptr, target.capture, target.frontier.nodes(),
                 recorded->shared};
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return cudaEventRecordWithFlags(event, stream, cudaEventRecordDefault);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return api([&](Call &call) {
    if (const EventRef &marker = markerToAwait(call, event))
      call.synchronize(marker);
  });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return api([&](Call &call) {
    if (const EventRef &marker = markerToAwait(call, event))
      call.conclude(vx_event_wait_value(marker.get(), 1, 0));
  });
}

cudaError_t cudaEventElapsedTime(float *ms, cudaEvent_t start, cudaEvent_t end) {
  return api([&](Call &call) {
    require(ms != nullptr);
    for (cudaEvent_t event : {start, end})
      require(markerOf(call.context.events[event]) && !(event->flags & cudaEventDisableTiming),
              cudaErrorInvalidResourceHandle);
    for (cudaEvent_t event : {start, end})
      call.conclude(vx_event_wait_value(event->marker.get(), 1, 0));
    if (call.result == cudaErrorNotReady)
      return;
    int64_t elapsedNs = 0;
    check(vx_event_get_elapsed(start->marker.get(), end->marker.get(), &elapsedNs));
    *ms = static_cast<float>(elapsedNs) / kNsPerMs;
  });
}
