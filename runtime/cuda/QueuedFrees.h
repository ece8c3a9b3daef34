// The memory that cudaFreeAsync has been given, and that its stream has not yet let go. When the
// device is full, a stream-ordered allocation can still have it.
#pragma once

#include "runtime/cuda/Handles.h"

#include <map>
#include <vector>

namespace vx::cuda {

class QueuedFrees {
public:
  /// The buffer is free to use after the event.
  struct Free {
    BufferRef buffer;
    EventRef reached;
  };

  void add(const Free &free, uint64_t size);
  /// Takes out the smallest of at least this size. The result has no buffer if there is none.
  Free take(uint64_t size);
  /// The events after which this many bytes have been freed; none if not so many will be.
  std::vector<EventRef> eventsThatFree(uint64_t bytes) const;

private:
  struct Entry {
    std::weak_ptr<void> buffer; ///< Expires when the stream lets go.
    EventRef reached;
  };

  std::multimap<uint64_t, Entry> bySize;
  size_t sizeAfterSweep = 0;
};

} // namespace vx::cuda
