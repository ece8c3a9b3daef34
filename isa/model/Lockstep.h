// The reference model, for checking another implementation one instruction at a time. It holds
// plain arrays of registers and goes through the lanes one by one, with none of the engine's
// tricks.
//
// The caller decides which warp runs when, so nothing here schedules or waits: bar, bar.wait and
// wspawn check their operands and go on. What depends on timing is the caller's to supply. After a
// step it overwrites rd if Step::dependsOnTiming says so, or if it knows that a load raced.
//
//   Lockstep model(shape);
//   const Grid grid(shape, launch);                 // Its warps read and write its regions.
//   ReferenceWarp &warp = model.dispatch(grid, placement, blockIndex);
//   const Step step = warp.step();
//   if (step.dependsOnTiming)
//     warp.x[step.instruction.rd] = resultOfTheOther;
#pragma once

#include "isa/model/AddressSpace.h"
#include "isa/model/Mapping.h"

#include <memory>
#include <vector>

namespace vx::model {

/// What one instruction did.
struct Step {
  uint64_t pc = 0;
  LaneMask mask = 0; ///< The lanes that executed it.
  uint32_t word = 0;
  isa::Instruction instruction;
  isa::Fault fault; ///< If there is one, the warp must not be stepped again.
  /// The register file in which instruction.rd was written, if any. A warp product has no rd: it
  /// writes the registers of tile::kC.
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

  /// For an atomic that may have raced, the caller may supply what its own wrote to rd. That
  /// decides whether an sc or amocas stores, but the result is the model's own. Other instructions
  /// ignore it.
  Step step(const Lanes<uint64_t> *supplied = nullptr);
};

/// A device of the given shape. Its registers, shared memory and stacks start as zeros, and keep
/// what a warp leaves in them, as hardware does. Programs read such values when they save a
/// register or copy padding.
class Lockstep {
public:
  explicit Lockstep(const isa::DeviceShape &shape);

  /// Starts a warp of a block, with the lanes that its rank gives it. On the slot's first use in a
  /// launch it starts at the start address; later ones follow the 20-byte rule. A launch is known
  /// by the address of its grid, so that must last until another takes the slot.
  ReferenceWarp &dispatch(const Grid &grid, Placement placement, const Index3 &blockIndex);
  /// Starts a warp as `parent`'s wspawn does.
  ReferenceWarp &spawn(const ReferenceWarp &parent, unsigned warpSlot, uint64_t pc);

  ReferenceWarp &warp(unsigned core, unsigned warpSlot);
  /// A warp that has not retired, or null.
  const ReferenceWarp *findLiveWarp() const;

  /// Only while no warp is live. A launch without private harts lays stacks out in its own way, so
  /// what it finds and leaves in them matches the hardware only if this comes before and after.
  void clearStacks() { stacks = std::vector<Mapping>(shape.cores); }

private:
  isa::DeviceShape shape;
  std::vector<std::unique_ptr<ReferenceWarp>> warps; ///< Each is made when first used.
  /// By core.
  std::vector<Mapping> stacks;
  std::vector<Mapping> sharedMemory;
};

} // namespace vx::model
