// Lockstep co-simulation: runs each instruction of the RTL on simx's reference model too, and
// throws at the first difference.
//
// Instructions are checked in the order of issue, each once its result is complete: the program
// counter, the thread mask and every thread's result. When the last launch ends, so are the fault
// record and all of global memory. What depends on timing is taken from the RTL: counters, barrier
// phases, and values for which another core or the host raced.
#pragma once

#include "isa/model/Lockstep.h"
#include "rtl/sim/ShadowMemory.h"
#include "rtl/sim/Trace.h"

#include <stdexcept>
#include <variant>

namespace vx::rtl {

struct Mismatch : std::runtime_error {
  using runtime_error::runtime_error;
};

class Checker final : public TraceObserver {
public:
  /// `regions` is the memory that the RTL works on.
  Checker(const isa::DeviceShape &shape, const Memory &regions);

  PortObserver &portObserver() { return memory; }

  void begin(unsigned number, const isa::Launch &launch);
  void started(uint64_t cycle, const WarpStart &start) override;
  void issued(uint64_t cycle, const Issue &issue) override;
  void written(const Write &write) override;
  /// Whether it is done with all that was issued before this cycle.
  bool hasCheckedUpTo(uint64_t cycle);
  /// All launches have ended, with this fault or none.
  void finish(const Halt &halt);
  /// Must follow a fault. Registers and shared memory become zeros.
  void powerCycle();

  uint64_t checkedInstructions() const { return checked; }
  /// The kernel that a Mismatch is about, or else one that ran at the time.
  const std::string &kernelInQuestion() const { return inQuestion->name; }

private:
  struct Kernel {
    model::Grid grid;
    std::string name;
  };

  struct Start {
    uint64_t cycle;
    WarpStart where;
    std::shared_ptr<const Kernel> kernel;
  };

  struct Instruction {
    uint64_t cycle;
    Issue issue;
    bool isComplete;
    model::LaneMask writtenLanes = 0;
    model::Lanes<uint64_t> values{};
  };

  /// A load that differed. It is forgiven if a race for its word comes to light soon.
  struct Suspect {
    uint64_t cycle;
    unsigned core;
    uint64_t address;
    std::string report;
    std::shared_ptr<const Kernel> kernel;
  };

  size_t indexOf(unsigned core, unsigned warp) const { return core * shape.warpsPerCore + warp; }
  void checkReady();
  void startWarp(const Start &start);
  void check(const Instruction &instruction);
  void compareResult(const Instruction &instruction, const model::Step &step,
                     model::ReferenceWarp &warp);
  void compareProductStep(const Instruction &instruction, const model::ReferenceWarp &warp) const;
  bool announceWrites(const model::ReferenceWarp &warp);
  void judgeSuspects(uint64_t beforeCycle);
  void compareFaults(const Halt &halt) const;

  isa::DeviceShape shape;
  ShadowMemory memory;
  model::Lockstep model;
  /// By launch number, and by warp.
  std::array<std::shared_ptr<const Kernel>, kLaunchNumbers> launches;
  std::vector<std::shared_ptr<const Kernel>> kernels;
  std::shared_ptr<const Kernel> inQuestion;

  std::deque<std::variant<Start, Instruction>> unchecked;
  /// For each warp and register, the instruction in `unchecked` that is about to write it.
  std::vector<std::array<Instruction *, kRegisters>> writers;
  std::deque<Suspect> suspects;
  isa::Fault modelFault;
  unsigned modelFaultCore = 0;
  uint64_t checked = 0;
};

} // namespace vx::rtl
