// The vx_event_ functions.
#include "runtime/vortex/Device.h"

using namespace vx;

namespace {

Executor &executorOf(vx_event_h event) { return objectOf<Event>(event).device.executor; }

} // namespace

vx_result_t vx_event_create(vx_device_h device, vx_event_h *out) {
  return guarded([&] {
    vx_event_h &result = required(out);
    result = makeRef<Event>(objectOf<Device>(device, VX_ERR_INVALID_VALUE)).detach();
  });
}

vx_result_t vx_event_signal(vx_event_h event, uint64_t value) {
  return guarded([&] { executorOf(event).signal(*event, value); });
}

vx_result_t vx_event_get_value(vx_event_h event, uint64_t *value) {
  const bool isForProgram = CodeOwner::current() == CodeOwner::Program;
  return guarded([&] { required(value) = executorOf(event).valueOf(*event, isForProgram); });
}

vx_result_t vx_event_wait_value(vx_event_h event, uint64_t value, uint64_t timeout_ns) {
  return guarded([&] { return executorOf(event).wait(*event, value, timeout_ns); });
}

vx_result_t vx_event_wait_values(uint32_t n, const vx_event_h *events, const uint64_t *values,
                                 uint64_t timeout_ns) {
  return guarded([&] {
    require(n == 0 || (events && values));
    for (uint32_t index = 0; index < n; ++index)
      check(executorOf(events[index]).wait(*events[index], values[index], timeout_ns));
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
    const Timing timing = executorOf(event).timingOf(*event).value_or(Timing{});
    require(info != nullptr);
    require(timing.isProfiled, VX_ERR_NOT_SUPPORTED);
    *info = timing.host;
  });
}

vx_result_t vx_event_get_elapsed(vx_event_h start, vx_event_h end, int64_t *elapsed_ns) {
  return guarded([&] {
    const std::optional<Timing> from = executorOf(start).timingOf(*start);
    const std::optional<Timing> to = executorOf(end).timingOf(*end);
    require(&start->device == &end->device);
    if (!from || !to)
      return VX_ERR_NOT_SUPPORTED;
    required(elapsed_ns) = end->device.clock.isModelled() ? to->modelledEndNs - from->modelledEndNs
                                                          : to->host.end_ns - from->host.end_ns;
    return VX_SUCCESS;
  });
}
