// What an upstream device was built with, and which of upstream's settings would add what it lacks.
#pragma once

#include "isa/backend/DeviceShape.h"
#include "isa/image/Features.h"
#include "runtime/upstream/CommandProcessor.h"

namespace vx::upstream {

class Hardware {
public:
  /// Asks the registers and a small kernel. Throws if no code of vxcc's can run on the device.
  explicit Hardware(CommandProcessor &processor);

  isa::DeviceShape shape;
  uint64_t addressLimit = 0;
  /// Otherwise the counters start again at each launch.
  bool keepsCounting = false;

  // As in DiscreteDevice.
  std::string whyNotImage(isa::Features needs) const;
  std::string whyNotBlock(uint64_t threads, uint64_t sharedBytes) const;
  std::string whyNotStacks(uint32_t stackLog2) const;

private:
  isa::Features features;
  bool hasAtomicsOnCore = false;
  bool hasClusters = false;
  uint64_t harts = 0;
  uint64_t stackRoom = 0;
};

} // namespace vx::upstream
