// What all vx_enqueue_ functions have in common.
#pragma once

#include "runtime/vortex/Device.h"

namespace vx {

/// The last three parameters of such a function.
struct Ordering {
  uint32_t waitCount;
  const vx_event_h *waitEvents;
  vx_event_h *outEvent;
};

/// Enqueues what `makeCommand` returns when given the Device. That checks the function's own
/// parameters, and is the last step that can refuse the call.
template <class MakeCommand>
vx_result_t enqueue(vx_queue_h handle, const Ordering &ordering, MakeCommand makeCommand) {
  return guarded([&] {
    CommandQueue &queue = *objectOf<Queue>(handle).commands;
    require(ordering.waitCount == 0 || ordering.waitEvents);
    std::vector<Wait> waits;
    waits.reserve(ordering.waitCount);
    for (uint32_t index = 0; index < ordering.waitCount; ++index)
      waits.push_back({Ref<Event>(objectOf<Event>(ordering.waitEvents[index]))});

    Ref<Event> event = ordering.outEvent ? makeRef<Event>(queue.device) : Ref<Event>();
    Command command = makeCommand(queue.device);
    command.waits.insert(command.waits.begin(), waits.begin(), waits.end());
    queue.device.executor.enqueue(queue, std::move(command), event);
    if (ordering.outEvent)
      *ordering.outEvent = event.detach();
  });
}

} // namespace vx
