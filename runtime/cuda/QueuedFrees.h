// The memory that cudaFreeAsync has been given, and that its stream has not yet let go. When the
// device is full, a stream-ordered allocation can still have it.
#pragma once

#include "runtime/cuda/Handles.h"

#include <map>
#include <vector>

namespace vx::cuda {

/// Its queue holds it until the event, and a pool may keep it for longer.
struct Free {
  BufferRef buffer;
  vx_queue_h queue = nullptr;
  /// The buffer is free to use after this.
  EventRef reached = nullptr;
  bool isTaken = false; ///< By another allocation.
};

class QueuedFrees {
public:
  void add(const std::shared_ptr<Free> &free, uint64_t size);
  /// Takes out the smallest of at least this size, or gives null.
  std::shared_ptr<Free> take(uint64_t size);
  /// The events after which this many bytes have been freed; none if not so many will be.
  std::vector<EventRef> eventsThatFree(uint64_t bytes) const;

private:
  std::multimap<uint64_t, std::weak_ptr<Free>> bySize;
  size_t sizeAfterSweep = 0;
};

} // namespace vx::cuda
