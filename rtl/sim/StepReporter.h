// Tells a tool's observer of each instruction that the RTL retires.
#pragma once

#include "isa/backend/Observer.h"
#include "rtl/sim/Memory.h"
#include "rtl/sim/Trace.h"

namespace vx::rtl {

/// For one launch.
class StepReporter final : public RetirementObserver {
public:
  StepReporter(isa::StepObserver &observer, const Memory &memory, unsigned cores,
               uint64_t firstCycle)
      : observer(observer), memory(memory), idleSince(cores, firstCycle) {}

  void retired(uint64_t cycle, const Retirement &retirement) override;

private:
  isa::StepObserver &observer;
  const Memory &memory;
  /// For each core, the first cycle that no instruction has been charged for.
  std::vector<uint64_t> idleSince;
};

} // namespace vx::rtl
