// What the global memories of all devices have in common. Their addresses are reserved in the one
// host process, so none is on two devices, and a kernel may be allowed to reach any of them.
#pragma once

#include "runtime/vortex/Block.h"

#include <atomic>
#include <deque>
#include <mutex>
#include <vector>

namespace vx {

class GlobalMemory;

struct AddressSpace {
  /// Guards the members too.
  std::mutex mutex;
  std::vector<GlobalMemory *> members;
  /// The versions at which the running launches began, and what has been released since the first.
  std::vector<uint64_t> pins;
  std::deque<std::pair<uint64_t, std::shared_ptr<BlockMappings>>> pinned;
  std::atomic<uint64_t> version = 1;
  std::atomic<uint64_t> epoch = 1;
};

} // namespace vx
