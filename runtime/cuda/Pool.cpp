#include "runtime/cuda/Pool.h"

#include "support/Ranges.h"

#include <algorithm>

using namespace vx::cuda;

namespace {

/// Bounds the search where many streams have frees queued.
constexpr unsigned kMostCandidates = 16;

uint64_t sizeOf(const BufferRef &buffer) {
  uint64_t size = 0;
  check(vx_buffer_get_size(buffer.get(), &size));
  return size;
}

bool isIdle(const Free &free) {
  uint64_t isReached = 0;
  check(vx_event_get_value(free.reached.get(), &isReached));
  return isReached != 0;
}

} // namespace

void Pool::noteAllocated(const BufferRef &buffer, uint64_t size) {
  usedBytes += size;
  reservedBytes += sizeOf(buffer);
  usedHigh = std::max(usedHigh, usedBytes);
  reservedHigh = std::max(reservedHigh, reservedBytes);
}

void Pool::noteFreed(const BufferRef &buffer, uint64_t size) {
  usedBytes -= size;
  reservedBytes -= sizeOf(buffer);
}

void Pool::keep(const std::shared_ptr<Free> &free) {
  // Reuse would hide a use after the free from vxcheck.
  int isChecked = 0;
  check(vx_buffer_is_checked(free->buffer.get(), &isChecked));
  if (!isChecked)
    reservedBytes += kept.emplace(sizeOf(free->buffer), free)->first;
}

BufferRef Pool::reuse(uint64_t size, vx_queue_h queue) {
  auto next = kept.lower_bound(size);
  for (unsigned tried = 0; tried < kMostCandidates && next != kept.end(); ++tried, ++next) {
    const auto [bytes, free] = *next;
    if (bytes > vx::cappedProduct(size, 2))
      break;
    if (free->isTaken || (free->queue != queue && !isIdle(*free)))
      continue;
    free->isTaken = true;
    reservedBytes -= bytes;
    kept.erase(next);
    return free->buffer;
  }
  // Buffers cannot be split or joined, so ever new sizes would pile up between synchronisations.
  if (reservedBytes > 2 * reservedAfterTrim)
    trimTo(releaseThreshold);
  return nullptr;
}

void Pool::trimTo(uint64_t bytes) {
  for (auto next = kept.begin(); next != kept.end() && reservedBytes > bytes;) {
    if (!isIdle(*next->second)) {
      ++next;
      continue;
    }
    reservedBytes -= next->first;
    next = kept.erase(next);
  }
  reservedAfterTrim = reservedBytes;
}

void Pool::dropKept() {
  for (const auto &[bytes, free] : std::exchange(kept, {}))
    reservedBytes -= bytes;
}
