#include "runtime/cuda/QueuedFrees.h"

namespace vx::cuda {

void QueuedFrees::add(const Free &free, uint64_t size) {
  if (bySize.size() > 2 * sizeAfterSweep) {
    std::erase_if(bySize, [](const auto &entry) { return entry.second.buffer.expired(); });
    sizeAfterSweep = bySize.size();
  }
  bySize.emplace(size, Entry{free.buffer, free.reached});
}

QueuedFrees::Free QueuedFrees::take(uint64_t size) {
  Free taken;
  for (auto next = bySize.lower_bound(size); next != bySize.end() && !taken.buffer;) {
    taken = {next->second.buffer.lock(), next->second.reached};
    next = bySize.erase(next);
  }
  return taken;
}

std::vector<EventRef> QueuedFrees::eventsThatFree(uint64_t bytes) const {
  std::vector<EventRef> events;
  uint64_t freed = 0;
  for (auto next = bySize.rbegin(); next != bySize.rend() && freed < bytes; ++next) {
    const auto &[size, entry] = *next;
    if (entry.buffer.expired())
      continue;
    events.push_back(entry.reached);
    freed += size;
  }
  return freed >= bytes ? events : std::vector<EventRef>();
}

} // namespace vx::cuda
