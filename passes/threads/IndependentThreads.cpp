// Gives CUDA's independent thread scheduling to each kernel that is not proved to need none.
//
//   Stops       finds where a lane may need another: meetings, waiting loops, and calls to those
//   Hazards     proves of most stops that no parked lane is needed there
//   Handover    tests at the others, at run time, and sends lanes that need it to the scheduler
//   Resumable   makes the copies of the functions that the Scheduler runs
//
// The proof needs the functions with stops to be inlined. So it is tried on a copy, and kernels
// without hazards stay exactly as they were.

#include "passes/KernelInfo.h"
#include "passes/Optimize.h"
#include "passes/Passes.h"
#include "passes/debug/Variables.h"
#include "passes/threads/Calls.h"
#include "passes/threads/Handover.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace vx {
namespace {

bool hasCallsToInline(Function &kernel, const Calls &calls) {
  return any_of(instructions(kernel), [&](const Instruction &instruction) {
    const auto *call = dyn_cast<CallBase>(&instruction);
    return call && calls.worthInlining().contains(call->getCalledFunction());
  });
}

void inlineStops(Function &kernel, const Calls &calls) {
  inlineCallsTo(calls.worthInlining(), kernel);
  const PinnedVariables pinned(&kernel);
  runLlvmPasses(kernel, describesVariables(kernel) ? "sroa,instsimplify,simplifycfg"
                                                   : "sroa,early-cse,instsimplify,simplifycfg");
}

bool hasHazardsOnceInlined(Function &kernel, const Calls &calls) {
  ValueToValueMapTy copies;
  Function *copy = CloneFunction(&kernel, copies);
  inlineStops(*copy, calls);
  const bool hasHazards = !findHazards(*copy, calls, requiredShapeOf(kernel)).empty();
  copy->eraseFromParent();
  return hasHazards;
}

/// One test of the launch's shape is cheaper than those at the hazards that it rules out.
void scheduleWhereNeeded(Function &kernel, Resumables &functions, const Calls &calls) {
  const auto hazards = findHazards(kernel, calls, requiredShapeOf(kernel));
  if (hazards.empty())
    return;
  const auto inRows = findHazards(kernel, calls, BlockShape::WarpsInRows);
  if (inRows.size() < hazards.size())
    addScheduler(kernel, FromStart::WarpsAcrossRows, inRows, functions, calls);
  else
    addScheduler(kernel, FromStart::None, hazards, functions, calls);
}

/// A function that tries again by calling itself would otherwise use up its stack as it waits.
/// Returns whether there is any.
bool turnRetriesIntoLoops(const Calls &calls) {
  bool isAny = false;
  for (Function *function : calls.stopping()) {
    if (!calls.waitsByRecursion(*function))
      continue;
    const AttributeList attributes = function->getAttributes();
    function->removeFnAttr("disable-tail-calls");
    runLlvmPasses(*function, "tailcallelim");
    function->addFnAttrs(AttrBuilder(function->getContext(), attributes.getFnAttrs()));
    isAny = true;
  }
  return isAny;
}

} // namespace

void scheduleIndependentThreads(Module &module, const DeviceOptions &options) {
  if (options.independentThreads == IndependentThreads::Never)
    return;
  const bool always = options.independentThreads == IndependentThreads::Always;
  Calls calls(module);
  if (turnRetriesIntoLoops(calls))
    calls = Calls(module);
  Resumables functions;
  for (Function *kernel : kernelsOf(module)) {
    if (!calls.stopping().contains(kernel))
      continue;
    if (hasCallsToInline(*kernel, calls)) {
      if (!always && !hasHazardsOnceInlined(*kernel, calls))
        continue;
      inlineStops(*kernel, calls);
    }
    EliminateUnreachableBlocks(*kernel);
    if (always)
      addScheduler(*kernel, FromStart::All, {}, functions, calls);
    else
      scheduleWhereNeeded(*kernel, functions, calls);
  }
  hoistFrameAddresses(module);
}

} // namespace vx
