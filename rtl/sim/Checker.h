// Lockstep co-simulation: runs each instruction of the RTL on simx's reference model too, and
// throws at the first difference.
//
// Instructions are checked in the order of issue, each once its result is complete: the program
// counter, the thread mask and every thread's result. When the launch ends, so are the fault record
// and all of global memory. What depends on timing is taken from the RTL: counters, barrier phases,
// and values for which another core or the host raced.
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

/// What earlier launches have left in the registers and shared memory of the RTL. Programs read
/// such values when they save a register or copy padding, so the model must start with them too.
struct Leftovers {
  explicit Leftovers(const isa::DeviceShape &shape)
      : registers(size_t{shape.cores} * shape.warpsPerCore),
        shared(size_t{shape.cores} * shape.sharedBytesPerCore) {}

  struct Registers {
    model::ReferenceWarp::RegisterArray x, f;
  };
  std::vector<Registers> registers;
  std::vector<uint8_t> shared;
};

/// Checks one launch.
class Checker : public TraceObserver {
public:
  Checker(const isa::DeviceShape &shape, const isa::Launch &launch, Leftovers &leftovers);

  PortObserver &portObserver() { return memory; }

  void started(uint64_t cycle, const WarpStart &start) override;
  void issued(uint64_t cycle, const Issue &issue) override;
  void written(const Write &write) override;
  /// The launch has ended, with this fault or none.
  void finish(const isa::Fault &fault);

  uint64_t checkedInstructions() const { return checked; }

private:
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
  };

  size_t indexOf(unsigned core, unsigned warp) const { return core * shape.warpsPerCore + warp; }
  void checkReady();
  void startWarp(const WarpStart &start);
  void check(const Instruction &instruction);
  void compareResult(const Instruction &instruction, const model::Step &step,
                     model::ReferenceWarp &warp);
  bool announceAccesses(const model::ReferenceWarp &warp);
  void judgeSuspects(uint64_t beforeCycle);
  void compareFaults(const isa::Fault &inRtl) const;

  isa::DeviceShape shape;
  Leftovers &leftovers;
  ShadowMemory memory;
  isa::FixedRegions modelRegions;
  model::Lockstep model;

  std::deque<std::variant<WarpStart, Instruction>> unchecked;
  /// For each warp and register, the instruction in `unchecked` that is about to write it.
  std::vector<std::array<Instruction *, kRegisters>> writers;
  std::deque<Suspect> suspects;
  isa::Fault modelFault;
  uint64_t checked = 0;
};

} // namespace vx::rtl
