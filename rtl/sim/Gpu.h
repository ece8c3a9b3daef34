// The Verilated GPU: its clock, its host interface and its waveform. This is the only class that
// knows Verilator, and the only one compiled again for each size of the GPU.
#pragma once

#include "isa/backend/Backend.h"
#include "rtl/sim/Dram.h"
#include "rtl/sim/Trace.h"

#include <memory>

namespace vx::rtl {

class Gpu {
public:
  static isa::DeviceShape shape();
  static unsigned sharedBanks();

  /// Throws std::runtime_error if the waveform's file cannot be written.
  explicit Gpu(const Options &options);
  ~Gpu();

  /// Needed after a fault.
  void reset();
  /// The same, and clears all memories too.
  void powerCycle();

  void start(const isa::Launch &launch, const LaunchMemory &memory);
  /// Runs for so many cycles or until the launch ends, and tells whether it has.
  bool run(unsigned cycles, Dram &dram, Observers observers);
  /// Makes the launch end soon.
  void stop();
  isa::Fault fault(const isa::Launch &launch) const;

  /// The cycles of all launches so far.
  uint64_t cycle() const;
  /// Since the last reset. `index` is a row of rtl/Counters.def. Only between launches.
  uint64_t counter(unsigned index, unsigned core);
  /// Makes the waveform's file complete. Nothing is added to it afterwards.
  void closeWaveform();

private:
  struct State;
  std::unique_ptr<State> state;
};

} // namespace vx::rtl
