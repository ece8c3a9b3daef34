// Tells a tool's observer of each instruction that the RTL retires.
#pragma once

#include "isa/backend/Observer.h"
#include "rtl/sim/Memory.h"
#include "rtl/sim/Trace.h"

namespace vx::rtl {

class StepReporter final : public RetirementObserver {
public:
  StepReporter(const Memory &memory, unsigned cores) : memory(memory), idleSince(cores) {}

  /// `observer` may be null.
  void begin(unsigned launch, isa::StepObserver *observer, uint64_t cycle) {
    launches[launch] = {observer, cycle};
  }
  void retired(uint64_t cycle, const Retirement &retirement) override;

private:
  struct Watched {
    isa::StepObserver *observer = nullptr;
    uint64_t firstCycle = 0;
  };

  std::array<Watched, kLaunchNumbers> launches;
  const Memory &memory;
  /// For each core, the first cycle that no instruction has been charged for.
  std::vector<uint64_t> idleSince;
};

} // namespace vx::rtl
