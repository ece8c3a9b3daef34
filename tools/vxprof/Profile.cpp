// The names of counters are those of rtl/Counters.def.

#include "tools/vxprof/Profile.h"

namespace vx::prof {

std::vector<Counter> Kernel::stalls() const {
  std::vector<Counter> found;
  for (const Counter &counter : counters)
    if (llvm::StringRef reason = counter.name; reason.consume_front("stall: "))
      found.push_back({reason.str(), counter.value});
  return found;
}

std::vector<Cache> Kernel::caches() const {
  std::vector<Cache> found;
  for (const Counter &counter : counters) {
    llvm::StringRef cache = counter.name;
    if (cache.consume_back(" read hits"))
      found.push_back({.name = cache.str(), .hits = counter.value});
    else if (cache.consume_back(" read misses") && !found.empty() && found.back().name == cache)
      found.back().misses = counter.value;
  }
  return found;
}

} // namespace vx::prof
