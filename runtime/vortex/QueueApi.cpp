// The vx_queue_ functions, and the commands that only order other work.

#include "runtime/vortex/Enqueue.h"

using namespace vx;

vx_result_t vx_queue_create(vx_device_h device, const vx_queue_info_t *info, vx_queue_h *out) {
  return guarded([&] {
    require(device && out);
    Device &owner = objectOf<Device>(device);
    Ref<Queue> queue = makeRef<Queue>(owner, info ? sizedInfo(info).flags : 0);
    owner.awaitAtExit(queue->commands);
    *out = queue.detach();
  });
}

vx_result_t vx_queue_retain(vx_queue_h queue) {
  return guarded([&] { objectOf<Queue>(queue).retain(); });
}

vx_result_t vx_queue_release(vx_queue_h queue) {
  return guarded([&] { objectOf<Queue>(queue).release(); });
}

vx_result_t vx_queue_flush(vx_queue_h queue) {
  return guarded([&] { objectOf<Queue>(queue).commands->flush(); });
}

vx_result_t vx_queue_finish(vx_queue_h queue, uint64_t timeout_ns) {
  return guarded([&] {
    // A copy, since one of the commands may release the queue.
    const std::shared_ptr<CommandQueue> commands = objectOf<Queue>(queue).commands;
    return commands->finish(timeout_ns);
  });
}

vx_result_t vx_enqueue_barrier(vx_queue_h queue, uint32_t n_wait_events,
                               const vx_event_h *wait_events, vx_event_h *out_event) {
  return enqueue(queue, {n_wait_events, wait_events, out_event},
                 [](Device &) { return Command{.isBrief = true}; });
}

vx_result_t vx_enqueue_signal(vx_queue_h queue, vx_event_h event, uint64_t value,
                              uint32_t n_wait_events, const vx_event_h *wait_events,
                              vx_event_h *out_event) {
  return enqueue(queue, {n_wait_events, wait_events, out_event}, [&](Device &) {
    const Ref<Event> target(objectOf<Event>(event));
    return Command{.work = [target, value] { target->signal(value); },
                   .onSkip = [target](vx_result_t error) { target->signal(0, error); },
                   .isBrief = true};
  });
}

vx_result_t vx_enqueue_wait_value(vx_queue_h queue, vx_event_h event, uint64_t value,
                                  uint32_t n_wait_events, const vx_event_h *wait_events,
                                  vx_event_h *out_event) {
  return enqueue(queue, {n_wait_events, wait_events, out_event}, [&](Device &) {
    const Ref<Event> awaited(objectOf<Event>(event));
    return Command{[awaited, value] { check(awaited->wait(value, VX_TIMEOUT_INFINITE)); }};
  });
}

vx_result_t vx_enqueue_host_call(vx_queue_h queue, vx_host_function_t function, void *user_data,
                                 uint32_t n_wait_events, const vx_event_h *wait_events,
                                 vx_event_h *out_event) {
  return enqueue(queue, {n_wait_events, wait_events, out_event}, [&](Device &) {
    require(function != nullptr);
    return Command{.work = [=] { function(user_data, VX_SUCCESS); },
                   .onSkip = [=](vx_result_t error) { function(user_data, error); }};
  });
}
