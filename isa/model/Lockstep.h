// The reference model, for checking another implementation one instruction at a time. It holds
// plain arrays of registers and goes through the lanes one by one, with none of the engine's
// tricks.
//
// The caller decides which warp runs when, so nothing here schedules or waits: bar, bar.wait and
// wspawn check their operands and go on. What depends on timing is the caller's to supply. After a
// step it overwrites rd if Step::dependsOnTiming says so, or if it knows that a load raced.
//
//   Lockstep model(shape, launch);                  // Reads and writes the launch's regions.
//   ReferenceWarp &warp = model.dispatch(placement, blockIndex);
//   const Step step = warp.step();
//   if (step.dependsOnTiming)
//     warp.x[step.instruction.rd] = resultOfTheOther;
#pragma once

#include "isa/model/AddressSpace.h"
#include "isa/model/Mapping.h"

#include <vector>

namespace vx::model {

/// What one instruction did.
struct Step {
  uint64_t pc = 0;
  LaneMask mask = 0; ///< The lanes that executed it.
  uint32_t word = 0;
  isa::Instruction instruction;
  isa::Fault fault; ///< If there is one, the warp must not be stepped again.
  /// The register file in which instruction.rd was written, if any.
  isa::RegisterFile written = isa::RegisterFile::None;
  /// Only the caller knows the result: a counter, the mask of active warps or a barrier's phase.
  bool dependsOnTiming = false;
  bool accessedMemory = false;
  Lanes<uint64_t> addresses{}; ///< Of the active lanes, if it accessed memory.
};

/// A warp slot. Between steps the caller may read and change anything in it, but for x[0].
struct ReferenceWarp : WarpState {
  using RegisterArray = std::array<Lanes<uint64_t>, isa::kRegisterCount>;

  /// Once the mask is 0 the warp has retired, and this is where the slot's next warp starts.
  uint64_t pc = 0;
  RegisterArray x{};
  RegisterArray f{};
  AddressSpace memory;

  /// For a load or an atomic that raced, the caller may supply what its own wrote to rd. That
  /// becomes the result, and decides whether an sc or amocas stores. Other instructions ignore it.
  Step step(const Lanes<uint64_t> *supplied = nullptr);
};

/// One launch on a device of the given shape.
class Lockstep {
public:
  /// The launch's regions must outlive this.
  Lockstep(const isa::DeviceShape &shape, const isa::Launch &launch);

  /// Starts a warp of a block, with the lanes that its rank gives it. On the slot's first use it
  /// starts at the start address with zeroed registers; later ones follow the 20-byte rule.
  ReferenceWarp &dispatch(Placement placement, const Index3 &blockIndex);
  /// Starts a warp as `parent`'s wspawn does.
  ReferenceWarp &spawn(const ReferenceWarp &parent, unsigned warpSlot, uint64_t pc);

  ReferenceWarp &warp(unsigned core, unsigned warpSlot) {
    return warps[core * grid.shape.warpsPerCore + warpSlot];
  }

private:
  Grid grid;
  std::vector<ReferenceWarp> warps;
  Mapping stacks;
  Mapping sharedMemory;
};

} // namespace vx::model
