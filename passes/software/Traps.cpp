// Upstream's ebreak jumps to address 0, and nothing there can stop a kernel. So a trap becomes a
// call that leaves a record for the host and ends its own warp.
//
// The other warps must then end by themselves. They look for the record as they start, and wherever
// they may have waited for the warp that trapped: after a barrier, and in a loop that watches
// memory.

#include "passes/KernelInfo.h"
#include "passes/Primitives.h"
#include "passes/software/Software.h"

#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace vx {
namespace {

bool isTrap(const Instruction &instruction) {
  const auto *call = dyn_cast<IntrinsicInst>(&instruction);
  return call && is_contained({Intrinsic::trap, Intrinsic::ubsantrap, Intrinsic::debugtrap},
                              call->getIntrinsicID());
}

void heedTrapsBefore(Instruction &place) {
  IRBuilder<> builder(&place);
  callCollective(builder, kHeedTrapsFunction);
}

bool followsBarrier(const Instruction &instruction) {
  const Instruction *previous = instruction.getPrevNode();
  return previous && opcodeOfPrimitive(*previous) == isa::Opcode::Bar;
}

} // namespace

void emulateTraps(Module &module, const DeviceOptions &options) {
  if (options.features.has(isa::Feature::Traps))
    return;
  const FunctionSet trapping = functionsWith(module, isTrap);
  FunctionSet affected;
  for (Function *kernel : kernelsOf(module)) {
    const FunctionSet reached = functionsReachedFrom(*kernel);
    if (none_of(trapping, [&](Function *function) { return reached.contains(function); }))
      continue;
    affected.insert_range(reached);
    heedTrapsBefore(*kernel->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  }
  const auto afterBarriers = findInstructions(module, followsBarrier);
  const auto inLoops = findWaitingLoops(module);
  for (Instruction *place : concat<Instruction *const>(afterBarriers, inLoops))
    if (affected.contains(place->getFunction()))
      heedTrapsBefore(*place);

  for (Instruction *trap : findInstructions(module, isTrap)) {
    IRBuilder<> builder(trap);
    callCollective(builder, kTrapFunction);
    trap->eraseFromParent();
  }
}

} // namespace vx
