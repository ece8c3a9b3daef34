// Lets a tool see every instruction of a launch, on any backend.
#pragma once

#include <cstdint>

namespace vx::isa {

/// One instruction of one warp.
struct Step {
  uint64_t pc = 0;
  uint32_t word = 0;
  uint32_t mask = 0; ///< The lanes that were active as it began.
  /// By lane, for a load, a store or an atomic; otherwise null. Only the active lanes' are valid.
  const uint64_t *addresses = nullptr;
  /// Since its core last retired an instruction; 0 from a device that does not model time.
  uint64_t cycles = 0;
};

/// Is called by one host thread at a time.
class StepObserver {
public:
  virtual void executed(const Step &step) = 0;

protected:
  ~StepObserver() = default;
};

class LaunchObserver {
public:
  /// Comes first, from a device whose shared memory may have another number of banks than 64.
  virtual void setSharedBanks(unsigned /*count*/) {}
  /// Each host thread that joins in the launch calls this once, with a number of its own that
  /// counts from 0. Several may do so at the same time.
  virtual StepObserver &forThread(unsigned number) = 0;

protected:
  ~LaunchObserver() = default;
};

} // namespace vx::isa
