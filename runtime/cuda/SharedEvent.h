// Events that several processes record and wait for.
//
// They share two counters: of the records that have been made, and the highest that a stream has
// reached. Before a process looks at such an event, it gives the event a marker for the latest.
#pragma once

#include "runtime/cuda/SharedFile.h"
#include "runtime/cuda/Streams.h"

namespace vx::cuda {

class SharedEvent {
public:
  explicit SharedEvent(vx_device_h device);
  SharedEvent(vx_device_h device, const SharedFile::Name &name);

  SharedFile::Name name() const { return SharedFile::nameOf(file.descriptor()); }
  /// Tells the other processes of a record at the end of the queue.
  void publish(vx_queue_h queue);
  /// Replaces the marker if another process has recorded since.
  void catchUp(EventRef &marker);

private:
  struct Counters {
    uint64_t recorded;
    uint64_t reached;
  };

  void mapCounters();

  vx_device_h device;
  SharedFile file;
  BufferRef buffer;
  Counters *counters = nullptr;
  uint64_t marked = 0;
};

/// Does nothing to an event that is not shared.
inline void catchUpWithOthers(Event &event) {
  if (event.shared)
    event.shared->catchUp(event.marker);
}

} // namespace vx::cuda
