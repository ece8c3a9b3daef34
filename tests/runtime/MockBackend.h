// A backend that runs a function of the test's in place of a kernel.
#pragma once

#include "isa/backend/Backend.h"

#include <functional>

namespace vx::test {

using MockKernel = std::function<void(const isa::Launch &launch, isa::LaunchResult &result)>;

/// To be set only while no launch is in flight.
MockKernel &mockKernel();

inline constexpr uint32_t kMockCores = 2;

/// The host's view of a device address, or null if the launch cannot reach it in that way.
template <class T = uint8_t>
T *reach(const isa::Launch &launch, uint64_t address, bool toWrite = false) {
  for (size_t index = 0; index < launch.regionCount; ++index) {
    const isa::Region &region = launch.regions[index];
    if (address - region.address < region.size && (region.writable || !toWrite))
      return reinterpret_cast<T *>(region.host + (address - region.address));
  }
  return nullptr;
}

} // namespace vx::test
