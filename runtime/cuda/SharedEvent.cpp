#include "runtime/cuda/SharedEvent.h"

#include <atomic>

namespace vx::cuda {

SharedEvent::SharedEvent(vx_device_h device) : device(device), file(sizeof(Counters)) {
  mapCounters();
}

SharedEvent::SharedEvent(vx_device_h device, const SharedFile::Name &name)
    : device(device), file(name) {
  require(file.size() == sizeof(Counters), cudaErrorInvalidResourceHandle);
  mapCounters();
}

void SharedEvent::mapCounters() {
  buffer = acquire<BufferRef>(vx_buffer_release, vx_buffer_open_file, device, file.descriptor(), 0,
                              sizeof(Counters));
  void *view = nullptr;
  check(vx_buffer_map(buffer.get(), 0, sizeof(Counters), VX_MEM_READ_WRITE, &view));
  counters = static_cast<Counters *>(view);
}

void SharedEvent::publish(vx_queue_h queue) {
  marked = ++std::atomic_ref(counters->recorded);
  callOnHost(queue, [hold = buffer, counters = counters, number = marked](vx_result_t) {
    // Another stream may have reached a later record first.
    const std::atomic_ref reached(counters->reached);
    uint64_t seen = reached;
    while (seen < number && !reached.compare_exchange_weak(seen, number)) {
    }
  });
}

void SharedEvent::catchUp(EventRef &marker) {
  const uint64_t latest = std::atomic_ref(counters->recorded);
  if (latest == marked)
    return;
  const auto queue = acquire<QueueRef>(vx_queue_release, vx_queue_create, device, nullptr);
  marker = acquire<EventRef>(vx_event_release, vx_enqueue_wait_word, queue.get(), buffer.get(),
                             offsetof(Counters, reached), sizeof latest, VX_CONDITION_AT_LEAST,
                             latest, 0, nullptr);
  // Releasing a queue waits for it, unless its own command does so.
  holdUntilReached(queue.get(), queue);
  marked = latest;
}

} // namespace vx::cuda
