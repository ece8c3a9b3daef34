// The co-simulation interface: what the RTL shows of its work, in the order in which it happens.
//
// A warp starts, and issues instructions in program order. An instruction that has a destination
// then writes it, perhaps in several parts and after younger ones. The scoreboard lets only one
// write to each register be on its way, so the warp and the register identify the instruction.
#pragma once

#include "isa/model/WarpState.h"

namespace vx::rtl {

/// Registers 0 to 31 are x0 to x31, and the rest are f0 to f31.
inline constexpr unsigned kRegisters = 2 * isa::kRegisterCount;

/// The hardware knows a running launch by a number below this.
inline constexpr unsigned kLaunchNumbers = 32;

inline constexpr unsigned kProductSteps = 32;

struct WarpStart {
  unsigned launch = 0;
  model::Placement placement;
  model::Index3 block{};
  /// The warp whose wspawn started this one, at `spawnPc`.
  std::optional<unsigned> parent = {};
  uint64_t spawnPc = 0;
};

struct Issue {
  unsigned core = 0;
  unsigned warp = 0;
  uint64_t pc = 0;
  model::LaneMask mask = 0;
  std::optional<unsigned> rd = {};
  /// A warp product issues kProductSteps times, and each step writes a register of C.
  unsigned step = 0;
};

struct Write {
  unsigned core = 0;
  unsigned warp = 0;
  unsigned rd = 0;
  model::LaneMask mask = 0;
  bool isLast = true;
  model::Lanes<uint64_t> values{};
};

/// What has ended all running launches.
struct Halt {
  isa::Fault fault;
  /// Where it happened, unless the host has stopped the GPU.
  std::optional<unsigned> launch = {};
  unsigned core = 0;
};

class TraceObserver {
public:
  virtual ~TraceObserver() = default;
  virtual void started(uint64_t cycle, const WarpStart &start) = 0;
  virtual void issued(uint64_t cycle, const Issue &issue) = 0;
  virtual void written(const Write &write) = 0;
};

/// An instruction leaves the execute stage, and the core's counter of instructions rises.
struct Retirement {
  unsigned launch = 0;
  unsigned core = 0;
  uint64_t pc = 0;
  model::LaneMask mask = 0;
  model::Lanes<uint64_t> firstOperand{};
};

/// For profiling, which needs much less than co-simulation.
class RetirementObserver {
public:
  virtual ~RetirementObserver() = default;
  virtual void retired(uint64_t cycle, const Retirement &retirement) = 0;
};

/// Either may be null.
struct Observers {
  TraceObserver *trace = nullptr;
  RetirementObserver *retirements = nullptr;
};

} // namespace vx::rtl
