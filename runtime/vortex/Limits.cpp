#include "runtime/vortex/Limits.h"

#include <algorithm>
#include <bit>

namespace vx {
namespace {

/// Programs choose their stack limit for NVIDIA's frames, and ours are larger.
constexpr uint64_t kStackLimitFactor = 8;
constexpr uint64_t kFewestPendingLaunches = 32;

} // namespace

void Limits::set(vx_limit_e limit, uint64_t value) {
  if (limit == VX_LIMIT_STACK_SIZE) {
    require(value <= uint64_t{1} << isa::kMaxStackLog2);
    stackBytes = value;
    return;
  }
  if (limit == VX_LIMIT_PENDING_LAUNCHES) {
    pendingLaunches = std::clamp(value, kFewestPendingLaunches, isa::kMostLaunches);
    return;
  }
  require(limit == VX_LIMIT_HEAP_SIZE);
  require(value <= isa::kGlobalMemoryBytes, VX_ERR_OUT_OF_DEVICE_MEMORY);
  const std::lock_guard lock(mutex);
  require(!heapBuffer || value == heapBytes);
  heapBytes = value;
}

uint64_t Limits::get(vx_limit_e limit) const {
  if (limit == VX_LIMIT_PENDING_LAUNCHES)
    return pendingLaunches;
  require(limit == VX_LIMIT_STACK_SIZE || limit == VX_LIMIT_HEAP_SIZE);
  return limit == VX_LIMIT_STACK_SIZE ? stackBytes : heapBytes;
}

void Limits::reset() {
  const std::lock_guard lock(mutex);
  heapBuffer = {};
  stackBytes = kDefaultStackBytes;
  heapBytes = kDefaultHeapBytes;
  pendingLaunches = isa::kDefaultPendingLaunches;
}

uint32_t Limits::stackLog2For(const isa::Kernel &kernel) const {
  const uint64_t bytes =
      kernel.stackBytes + (kernel.hasDynamicStack ? kStackLimitFactor * stackBytes : 0);
  return std::clamp<unsigned>(std::countr_zero(std::bit_ceil(bytes)), isa::kMinStackLog2,
                              isa::kMaxStackLog2);
}

Ref<Buffer> Limits::heap() {
  const std::lock_guard lock(mutex);
  if (!heapBuffer && heapBytes > 0)
    heapBuffer =
        makeRef<Buffer>(memory, memory.allocateApart({.size = heapBytes}), isa::MemoryUse::Heap);
  return heapBuffer;
}

} // namespace vx
