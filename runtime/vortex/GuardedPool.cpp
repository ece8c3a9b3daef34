#include "runtime/vortex/GuardedPool.h"

#include "support/Ranges.h"

#include <algorithm>

namespace vx {
namespace {

constexpr uint64_t kNarrowestGuard = uint64_t{256} << 10;
constexpr uint64_t kWidestGuard = uint64_t{16} << 20;

} // namespace

std::optional<uint64_t> GuardedPool::allocate(uint64_t size) {
  const uint64_t guard = guardFor(size);
  const uint64_t total = roundUp(size, hostPageBytes()) + 2 * guard;
  std::optional<uint64_t> start = pool.allocate(total);
  while (!start && !quarantine.empty()) {
    reuseOldest();
    start = pool.allocate(total);
  }
  if (!start)
    return std::nullopt;
  live.emplace(*start + guard, Range{*start, total});
  liveBytes += total;
  return *start + guard;
}

void GuardedPool::release(uint64_t address) {
  const Range range = live.extract(address).mapped();
  liveBytes -= range.size;
  pool.discard(range.address, range.size);
  quarantine.push_back(range);
  quarantinedBytes += range.size;
  while (quarantine.size() > 1 && quarantinedBytes > pool.size() / 8)
    reuseOldest();
}

/// Whole pages. A program with very many buffers must not run out of addresses.
uint64_t GuardedPool::guardFor(uint64_t size) const {
  if (liveBytes > pool.size() / 4)
    return hostPageBytes();
  return roundUp(std::clamp(size, kNarrowestGuard, kWidestGuard), hostPageBytes());
}

void GuardedPool::reuseOldest() {
  const Range range = quarantine.front();
  quarantine.pop_front();
  quarantinedBytes -= range.size;
  pool.release(range.address, range.size);
}

} // namespace vx
