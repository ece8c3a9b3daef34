// The limits that a program can set: the kernels' stacks, their heap and their launches.
#pragma once

#include "isa/image/Image.h"
#include "isa/image/LaunchList.h"
#include "runtime/vortex/Buffer.h"

namespace vx {

/// Thread-safe.
class Limits {
public:
  explicit Limits(GlobalMemory &memory) : memory(memory) {}

  void set(vx_limit_e limit, uint64_t value);
  uint64_t get(vx_limit_e limit) const;
  /// Also frees the heap, once no launch has it.
  void reset();

  uint32_t stackLog2For(const isa::Kernel &kernel) const;
  /// The first call makes it, and fixes its size. None if the limit is 0.
  Ref<Buffer> heap();

private:
  static constexpr uint64_t kDefaultStackBytes = 1024;
  static constexpr uint64_t kDefaultHeapBytes = uint64_t{8} << 20;

  GlobalMemory &memory;
  std::atomic<uint64_t> stackBytes = kDefaultStackBytes;
  std::atomic<uint64_t> heapBytes = kDefaultHeapBytes;
  std::atomic<uint64_t> pendingLaunches = isa::kDefaultPendingLaunches;
  std::mutex mutex;
  Ref<Buffer> heapBuffer;
};

} // namespace vx
