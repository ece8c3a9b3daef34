#include "runtime/vortex/Event.h"

#include "runtime/vortex/CommandQueue.h"
#include "runtime/vortex/Device.h"

using namespace vx;

void Event::signal(uint64_t newValue, vx_result_t result) {
  const std::lock_guard lock(mutex);
  counter = std::max(counter, newValue);
  if (error == VX_SUCCESS)
    error = result;
  changed.notify_all();
}

void Event::complete(vx_result_t result, const Timing &when) {
  {
    const std::lock_guard lock(mutex);
    finished = when;
  }
  signal(1, result);
}

uint64_t Event::value() {
  const std::lock_guard lock(mutex);
  return counter;
}

vx_result_t Event::wait(uint64_t target, uint64_t timeoutNs) {
  if (timeoutNs == VX_TIMEOUT_INFINITE && value() < target)
    if (const std::shared_ptr<CommandQueue> producer = queue.lock())
      producer->runThrough(position);

  std::unique_lock lock(mutex);
  const auto isDone = [&] { return counter >= target || error != VX_SUCCESS; };
  return waitFor(changed, lock, timeoutNs, isDone) ? error : VX_ERR_TIMEOUT;
}

std::optional<Timing> Event::timing() {
  const std::lock_guard lock(mutex);
  return finished;
}

vx_result_t vx_event_create(vx_device_h device, vx_event_h *out) {
  return guarded([&] {
    vx_event_h &result = required(out);
    result = makeRef<Event>(objectOf<Device>(device, VX_ERR_INVALID_VALUE)).detach();
  });
}

vx_result_t vx_event_signal(vx_event_h event, uint64_t value) {
  return guarded([&] { objectOf<Event>(event).signal(value); });
}

vx_result_t vx_event_get_value(vx_event_h event, uint64_t *value) {
  return guarded([&] { required(value) = objectOf<Event>(event).value(); });
}

vx_result_t vx_event_wait_value(vx_event_h event, uint64_t value, uint64_t timeout_ns) {
  return guarded([&] { return objectOf<Event>(event).wait(value, timeout_ns); });
}

vx_result_t vx_event_wait_values(uint32_t n, const vx_event_h *events, const uint64_t *values,
                                 uint64_t timeout_ns) {
  return guarded([&] {
    require(n == 0 || (events && values));
    for (uint32_t index = 0; index < n; ++index)
      check(objectOf<Event>(events[index]).wait(values[index], timeout_ns));
  });
}

vx_result_t vx_event_retain(vx_event_h event) {
  return guarded([&] { objectOf<Event>(event).retain(); });
}

vx_result_t vx_event_release(vx_event_h event) {
  return guarded([&] { objectOf<Event>(event).release(); });
}

vx_result_t vx_event_get_profiling(vx_event_h event, vx_profile_info_t *info) {
  return guarded([&] {
    const Timing timing = objectOf<Event>(event).timing().value_or(Timing{});
    require(info != nullptr);
    require(timing.isProfiled, VX_ERR_NOT_SUPPORTED);
    *info = timing.host;
  });
}

vx_result_t vx_event_get_elapsed(vx_event_h start, vx_event_h end, int64_t *elapsed_ns) {
  return guarded([&] {
    const std::optional<Timing> from = objectOf<Event>(start).timing();
    const std::optional<Timing> to = objectOf<Event>(end).timing();
    if (!from || !to)
      return VX_ERR_NOT_SUPPORTED;
    required(elapsed_ns) = end->device.launcher.modelsTime()
                               ? to->modelledEndNs - from->modelledEndNs
                               : to->host.end_ns - from->host.end_ns;
    return VX_SUCCESS;
  });
}
