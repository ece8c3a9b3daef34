// The vx_queue_ functions, and the commands that only order other work.

#include "runtime/vortex/Enqueue.h"

using namespace vx;

Queue::vx_queue(Device &device, uint32_t flags)
    : commands(std::make_shared<CommandQueue>(device, flags, ++device.platform.queuesMade)) {}

// If one of its own commands releases it, the wait is refused, and the rest run without a handle.
Queue::~vx_queue() {
  guarded([this] { commands->device.executor.finish(*commands, VX_TIMEOUT_INFINITE); });
}

vx_result_t vx_queue_create(vx_device_h device, const vx_queue_info_t *info, vx_queue_h *out) {
  return guarded([&] {
    require(device && out);
    *out = makeRef<Queue>(objectOf<Device>(device), info ? sizedInfo(info).flags : 0).detach();
  });
}

vx_result_t vx_queue_retain(vx_queue_h queue) {
  return guarded([&] { objectOf<Queue>(queue).retain(); });
}

vx_result_t vx_queue_release(vx_queue_h queue) {
  return guarded([&] { objectOf<Queue>(queue).release(); });
}

vx_result_t vx_queue_flush(vx_queue_h queue) {
  return guarded([&] { objectOf<Queue>(queue).commands->device.executor.flush(); });
}

vx_result_t vx_queue_finish(vx_queue_h queue, uint64_t timeout_ns) {
  return guarded([&] {
    // A copy, since one of the commands may release the queue.
    const std::shared_ptr<CommandQueue> commands = objectOf<Queue>(queue).commands;
    return commands->device.executor.finish(*commands, timeout_ns);
  });
}

vx_result_t vx_enqueue_barrier(vx_queue_h queue, uint32_t n_wait_events,
                               const vx_event_h *wait_events, vx_event_h *out_event) {
  return enqueue(queue, {n_wait_events, wait_events, out_event},
                 [](Device &) { return Command{}; });
}

vx_result_t vx_enqueue_signal(vx_queue_h queue, vx_event_h event, uint64_t value,
                              uint32_t n_wait_events, const vx_event_h *wait_events,
                              vx_event_h *out_event) {
  return enqueue(queue, {n_wait_events, wait_events, out_event}, [&](Device &) {
    const Ref<Event> target(objectOf<Event>(event));
    return Command{
        .work = [target, value] { target->device.executor.signal(*target, value); },
        .onSkip =
            [target](vx_result_t error) { target->device.executor.signal(*target, 0, error); }};
  });
}

vx_result_t vx_enqueue_wait_value(vx_queue_h queue, vx_event_h event, uint64_t value,
                                  uint32_t n_wait_events, const vx_event_h *wait_events,
                                  vx_event_h *out_event) {
  return enqueue(queue, {n_wait_events, wait_events, out_event}, [&](Device &) {
    return Command{.waits = {{Ref<Event>(objectOf<Event>(event)), value, true}}};
  });
}

vx_result_t vx_enqueue_host_call(vx_queue_h queue, vx_host_function_t function, void *user_data,
                                 uint32_t n_wait_events, const vx_event_h *wait_events,
                                 vx_event_h *out_event) {
  return enqueue(queue, {n_wait_events, wait_events, out_event}, [&](Device &) {
    require(function != nullptr);
    const auto call = [=](vx_result_t status) {
      const CodeOwner owner(CodeOwner::Program);
      function(user_data, status);
    };
    return Command{
        .work = [call] { call(VX_SUCCESS); }, .onSkip = call, .length = Command::Length::Unbounded};
  });
}
