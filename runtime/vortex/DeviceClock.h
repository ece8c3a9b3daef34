// The device's own time, for a backend that models it: that of kernels and of transfers.
#pragma once

#include "isa/backend/DeviceShape.h"
#include "support/Ranges.h"

#include <atomic>

namespace vx {

/// Thread-safe.
class DeviceClock {
public:
  explicit DeviceClock(const isa::DeviceShape &shape) : shape(shape) {}

  bool isModelled() const { return kernelCycles != 0; }
  uint64_t nanoseconds() const { return (kernelCycles + transferCycles) * 1000 / shape.clockMhz; }

  void setKernelCycles(uint64_t cycles) { kernelCycles.store(cycles, std::memory_order_relaxed); }
  /// The memory port moves one cache line in a cycle.
  void addTransfer(uint64_t bytes) { transferCycles += divideUp(bytes, shape.cacheLineBytes); }

private:
  const isa::DeviceShape shape;
  std::atomic<uint64_t> kernelCycles = 0;
  std::atomic<uint64_t> transferCycles = 0;
};

} // namespace vx
