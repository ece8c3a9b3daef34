#include "runtime/cuda/QueuedFrees.h"

namespace vx::cuda {

void QueuedFrees::add(const std::shared_ptr<Free> &free, uint64_t size) {
  if (bySize.size() > 2 * sizeAfterSweep) {
    std::erase_if(bySize, [](const auto &entry) { return entry.second.expired(); });
    sizeAfterSweep = bySize.size();
  }
  bySize.emplace(size, free);
}

std::shared_ptr<Free> QueuedFrees::take(uint64_t size) {
  for (auto next = bySize.lower_bound(size); next != bySize.end();) {
    std::shared_ptr<Free> free = bySize.extract(next++).mapped().lock();
    if (free && !std::exchange(free->isTaken, true))
      return free;
  }
  return nullptr;
}

std::vector<EventRef> QueuedFrees::eventsThatFree(uint64_t bytes) const {
  std::vector<EventRef> events;
  uint64_t freed = 0;
  for (auto next = bySize.rbegin(); next != bySize.rend() && freed < bytes; ++next) {
    const std::shared_ptr<Free> free = next->second.lock();
    if (!free || free->isTaken)
      continue;
    events.push_back(free->reached);
    freed += next->first;
  }
  return freed >= bytes ? events : std::vector<EventRef>();
}

} // namespace vx::cuda
