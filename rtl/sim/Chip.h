// vx_gpu as Verilator's models: one of the uncore, and one for each core, joined as vx_gpu.sv joins
// them. A single model would work through every core in every cycle. Here a core whose clock is off
// costs nothing, a core that never wakes is never built, and the core's code is compiled once.
//
// No output of a core depends on an input of the same cycle. So one pass from the cores through the
// uncore and back settles a cycle.
#pragma once

#include "Config.h"
#include "Vcore.h"
#include "Vuncore.h"
#include "isa/model/Lanes.h"

#include <array>
#include <cstring>
#include <memory>
#include <optional>

class VerilatedFstC;

namespace vx::rtl {

template <class To, class Port> void copyPort(To &to, const Port &port) {
  static_assert(sizeof(To) == sizeof(Port));
  std::memcpy(static_cast<void *>(&to), &port, sizeof to);
}

class Chip {
public:
  /// `waveform` may be null, and otherwise must not be open yet.
  Chip(const Options &options, VerilatedFstC *waveform);
  Chip(const Chip &) = delete;
  Chip &operator=(const Chip &) = delete;
  ~Chip() { enter(); }

  /// Verilator looks for the context of the calling thread, and calls come from any thread.
  void enter() { Verilated::threadContextp(&context); }

  /// Its ports are those of the GPU.
  Vuncore &uncore() const { return *uncoreModel; }
  /// Only these can have anything on their trace ports.
  model::SetBits clockedCores() const { return model::SetBits(clocked); }
  const Vcore &core(unsigned index) const { return *coreModels[index]; }

  void reset();
  /// The clock falls, and all signals settle. The GPU's inputs must not change until it has risen.
  void beginCycle();
  /// The clock rises. With a cycle's number, both edges go into the waveform.
  void endCycle(std::optional<uint64_t> recordedCycle);

  /// Takes no cycle. `index` is a row of rtl/Counters.def.
  uint64_t counter(unsigned index, unsigned core);

private:
  Vcore &build(unsigned core);
  void drive(unsigned core);
  void collect(unsigned core);
  void record(uint64_t time);

  VerilatedContext context;
  VerilatedFstC *waveform;
  std::unique_ptr<Vuncore> uncoreModel;
  std::array<std::unique_ptr<Vcore>, kShape.cores> coreModels;
  uint32_t clocked = 0;
};

} // namespace vx::rtl
