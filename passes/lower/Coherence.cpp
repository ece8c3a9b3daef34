// A program can count on another block's stores only through an atomic update, or else through a
// fence, an acquiring atomic, or a volatile or atomic load. This looks for all but the first, which
// never uses a core's own cache.

#include "passes/lower/Coherence.h"

#include "passes/Passes.h"
#include "passes/Spaces.h"
#include "passes/notes/Marks.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace vx {
namespace {

constexpr StringLiteral kFlag = "vx-needs-coherent-loads";

bool mayObserveOtherBlocks(const Instruction &instruction) {
  if (const auto *fence = dyn_cast<FenceInst>(&instruction))
    return isAcquireOrStronger(fence->getOrdering());
  if (const auto *load = dyn_cast<LoadInst>(&instruction))
    return !load->isSimple() && spacesOf(*load->getPointerOperand()).mayBeGlobal;
  return llvm::isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction) &&
         isAcquireOrStronger(orderingOfUpdate(instruction)) &&
         spacesOf(*instruction.getOperand(0)).mayBeGlobal;
}

} // namespace

void noteCoherence(Module &module, const DeviceOptions &) {
  for (Function &function : module)
    if (any_of(instructions(function), mayObserveOtherBlocks))
      return module.setModuleFlag(Module::Max, kFlag, 1);
}

bool needsCoherentLoads(const Module &module) { return module.getModuleFlag(kFlag) != nullptr; }

} // namespace vx
