// A backend that runs a function of the test's in place of a kernel.
#pragma once

#include "isa/backend/Backend.h"

#include <functional>

namespace vx::test {

struct MockResult {
  isa::Fault fault;
  uint64_t cycles = 0;
  /// The function is called again, once the other launches have had a turn.
  bool goesOn = false;
};

using MockKernel = std::function<void(const isa::Launch &launch, MockResult &result)>;

/// To be set only while no launch is in flight.
MockKernel &mockKernel();
/// The most launches that have been on the device together.
std::atomic<size_t> &mostMockLaunches();

inline constexpr uint32_t kMockCores = 2;

/// The host's view of a device address, or null if the launch cannot reach it in that way.
template <class T = uint8_t>
T *reach(const isa::Launch &launch, uint64_t address, bool toWrite = false) {
  const std::optional<isa::Region> region = launch.memory->find(address);
  if (!region || (toWrite && !region->writable))
    return nullptr;
  return reinterpret_cast<T *>(region->host + (address - region->address));
}

} // namespace vx::test
