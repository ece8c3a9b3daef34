// Chooses the kernels that get independent thread scheduling. The choice needs the functions that
// wait to be inlined, so it is made on a copy, and other kernels stay exactly as they were.

#include "passes/threads/IndependentThreads.h"

#include "passes/KernelInfo.h"
#include "passes/Optimize.h"
#include "passes/Passes.h"
#include "passes/lower/Inline.h"
#include "passes/lower/Library.h"
#include "passes/threads/Meetings.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace vx {
namespace {

/// The library never waits for another lane, and need not be looked into.
FunctionSet functionsThatMayWait(Module &module) {
  const auto mayWait = [](const Instruction &instruction) {
    return meetingOf(instruction) || observesOtherThreads(instruction);
  };
  SmallVector<Function *> functions;
  for (Function &function : module)
    if (!function.hasFnAttribute(kFromLibrary) && any_of(instructions(function), mayWait))
      functions.push_back(&function);
  return transitiveCallers(functions);
}

bool callsAnyOf(const FunctionSet &callees, Function &caller) {
  return any_of(instructions(caller), [&](const Instruction &instruction) {
    const auto *call = dyn_cast<CallBase>(&instruction);
    return call && callees.contains(call->getCalledFunction());
  });
}

void inlineWaits(const FunctionSet &waiting, Function &kernel) {
  inlineCallsTo(waiting, kernel);
  runLlvmPasses(kernel, "sroa,early-cse,instsimplify,simplifycfg");
}

bool needsScheduler(Function &kernel) {
  return !findWaitingLoops(kernel).empty() || meetsAcrossBranches(kernel);
}

bool needsSchedulerOnceInlined(const FunctionSet &waiting, Function &kernel) {
  if (!callsAnyOf(waiting, kernel))
    return needsScheduler(kernel);
  ValueToValueMapTy copies;
  Function *copy = CloneFunction(&kernel, copies);
  inlineWaits(waiting, *copy);
  const bool needed = needsScheduler(*copy);
  copy->eraseFromParent();
  return needed;
}

} // namespace

void scheduleIndependentThreads(Module &module, const DeviceOptions &options) {
  if (options.independentThreads == IndependentThreads::Never)
    return;
  const FunctionSet waiting = functionsThatMayWait(module);
  for (Function *kernel : kernelsOf(module)) {
    if (!waiting.contains(kernel))
      continue;
    if (options.independentThreads == IndependentThreads::WhereNeeded &&
        !needsSchedulerOnceInlined(waiting, *kernel))
      continue;
    inlineWaits(waiting, *kernel);
    const bool stopsEverywhere =
        options.independentThreads == IndependentThreads::Always || meetsAcrossBranches(*kernel);
    insertScheduler(*kernel, findWaitingLoops(*kernel),
                    stopsEverywhere ? Stops::Everywhere : Stops::AfterWaits);
  }
}

} // namespace vx
