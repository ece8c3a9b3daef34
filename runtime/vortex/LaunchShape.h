// The geometry of a launch, and what a device of a given shape can hold.
#pragma once

#include "isa/backend/Dcr.h"
#include "isa/backend/DeviceShape.h"
#include "isa/image/Image.h"

#include <array>

namespace vx {

struct LaunchShape {
  using Dimensions = std::array<uint32_t, 3>;

  Dimensions grid{1, 1, 1};
  Dimensions block{1, 1, 1};
  Dimensions cluster{1, 1, 1};
  uint32_t sharedBytes = 0;

  static LaunchShape readFrom(const isa::DcrFile &dcrs);
  void writeTo(isa::DcrFile &dcrs) const;

  uint64_t blocks() const;
  uint64_t blockThreads() const;
  bool isEmpty() const { return blocks() == 0 || blockThreads() == 0; }
};

/// The shared memory that a block gets. As on a GPU, that may be a little more than it asks for.
uint64_t blockSharedBytes(const isa::Kernel &kernel, uint64_t dynamicBytes);

/// How many blocks a core holds at once.
uint32_t residentBlocks(const isa::DeviceShape &device, uint64_t blockThreads,
                        uint64_t sharedBytes);

/// Throws if the device cannot hold the launch. `kernel` may be null.
void checkFits(const isa::DeviceShape &device, const LaunchShape &launch, const isa::Kernel *kernel,
               bool isCooperative);

} // namespace vx
