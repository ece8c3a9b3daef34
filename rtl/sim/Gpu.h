// The GPU from the host's side: its launches, its memory port, its trace and its waveform. This and
// Chip are the only classes that know Verilator, and the only ones compiled for each size of GPU.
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
  static CacheSizes builtCaches();

  /// Throws std::runtime_error if the waveform's file cannot be written.
  Gpu(const Options &options, DeviceMemory &memory, Dram &dram);
  ~Gpu();

  /// Needed after a fault.
  void reset();
  /// The same, and clears all memories too.
  void powerCycle();

  /// Whether all blocks of earlier launches have been handed out.
  bool canStart() const;
  /// `number` is below kLaunchNumbers, and no running launch has it.
  void start(unsigned number, const isa::Launch &launch);
  bool isRunning(unsigned number) const;
  /// Runs for so many cycles, or until a launch ends or another can start.
  void run(unsigned cycles, Observers observers);
  /// While this is set, the GPU halts as soon as a launch runs.
  void setStop(bool stop);
  /// Why the GPU has halted, once it has and all stores are in memory.
  std::optional<Halt> halt() const;

  /// The cycles so far in which any launch has run.
  uint64_t cycle() const;
  /// Since the last reset. `index` is a row of rtl/Counters.def.
  uint64_t counter(unsigned index, unsigned core);
  /// Makes the waveform's file complete. Nothing is added to it afterwards.
  void closeWaveform();

private:
  struct State;
  std::unique_ptr<State> state;
};

} // namespace vx::rtl
