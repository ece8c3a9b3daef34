// The pages of a pool that other processes can map.
//
// A pool is private memory, which is faster to touch. To share a buffer, its pages are copied into
// a file in memory, at their offset in the pool, and the file is mapped in their place. They become
// private again when no buffer uses them.
#pragma once

#include "runtime/vortex/HostMapping.h"

#include <vector>

namespace vx {

/// The file lasts as long as the process.
class SharedPages {
public:
  explicit SharedPages(const HostMapping &backing) : backing(backing) {}

  /// Returns the file. Nothing may write the pages that the range touches meanwhile.
  int share(uint64_t offset, uint64_t size);
  /// Takes whole pages, and loses the bytes of those that were shared.
  void unshare(uint64_t offset, uint64_t size);

private:
  /// Calls `visit(offset, size)` for each run of pages in that state, and then flips the state.
  template <class Visit> void flipRuns(uint64_t offset, uint64_t size, bool state, Visit visit);

  const HostMapping &backing;
  int file = -1;
  std::vector<bool> isShared; ///< By page, as far as the file reaches.
};

} // namespace vx
