// The host that drives the GPU in simulation: it starts launches in order as the GPU takes them,
// and collects their ends.
//
// From when a launch finds the GPU idle until it is idle again is a spell. Ctrl-C is held back for
// a spell, stacks begin it as zeros, and lockstep compares all of memory at its end.
#pragma once

#include "rtl/sim/Checker.h"
#include "rtl/sim/Console.h"
#include "rtl/sim/Gpu.h"
#include "rtl/sim/StepReporter.h"

#include <list>

namespace vx::rtl {

class Simulation {
public:
  Simulation(const Options &options, size_t counterCount);
  Simulation(const Simulation &) = delete;
  Simulation &operator=(const Simulation &) = delete;
  ~Simulation();

  void submit(const isa::Launch &launch) { waiting.push_back(&launch); }
  /// Returns when a launch has ended, or after about a millisecond. Ends the process if the RTL and
  /// the model differ.
  void advance(std::vector<isa::LaunchEnd> &ended);

  uint64_t cycles() const { return gpu.cycle(); }
  /// `index` is a row of rtl/Counters.def.
  uint64_t counter(size_t index, unsigned core);

private:
  struct Started {
    Started(const isa::Launch &launch, unsigned number, uint64_t firstCycle)
        : launch(&launch), number(number), firstCycle(firstCycle), progress(launch.kernelName) {}

    const isa::Launch *launch;
    unsigned number;
    uint64_t firstCycle;
    ProgressLine progress;
    std::optional<uint64_t> endCycle;
  };

  void runSlice(std::vector<isa::LaunchEnd> &ended);
  void heedStops(std::vector<isa::LaunchEnd> &ended);
  void startNext();
  void collectEnds(std::vector<isa::LaunchEnd> &ended);
  void endAll(const Halt &halt, std::vector<isa::LaunchEnd> &ended);
  void recover();
  void endSpell();
  [[noreturn]] void giveUp(const char *what, const std::string &kernelName, const char *reason);

  const isa::DeviceShape shape = Gpu::shape();
  DeviceMemory memory;
  std::optional<Checker> checker; ///< Only in lockstep.
  Dram dram;
  Gpu gpu;
  StepReporter reporter{memory.regions(), shape.cores};

  std::deque<const isa::Launch *> waiting;
  std::list<Started> started; ///< Oldest first.
  std::optional<InterruptGuard> interruptGuard;

  /// By core and counter.
  std::vector<std::vector<uint64_t>> countsBeforeReset;
};

} // namespace vx::rtl
