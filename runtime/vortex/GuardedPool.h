// Cuts buffers from a pool so that a checker can tell a stray access from a good one: each has a
// wide guard on both sides, and a freed one keeps its addresses for a long while. Both take only
// address space.
#pragma once

#include "runtime/vortex/MemoryPool.h"

#include <deque>

namespace vx {

class GuardedPool {
public:
  explicit GuardedPool(MemoryPool &pool) : pool(pool) {}

  /// As MemoryPool's.
  std::optional<uint64_t> allocate(uint64_t size);
  void release(uint64_t address);

private:
  /// A buffer with its guards.
  struct Range {
    uint64_t address;
    uint64_t size;
  };

  uint64_t guardFor(uint64_t size) const;
  void reuseOldest();

  MemoryPool &pool;
  std::map<uint64_t, Range> live; ///< By the buffer's address.
  uint64_t liveBytes = 0;
  std::deque<Range> quarantine;
  uint64_t quarantinedBytes = 0;
};

} // namespace vx
