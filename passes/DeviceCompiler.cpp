// The order of the lowering steps.
//
// The optimiser runs early, while kernels still have their own parameters, shared variables are
// still distinct objects and warp functions are still single intrinsics: it knows more about those
// than about what they become.

#include "passes/DeviceCompiler.h"

#include "passes/Diagnostics.h"
#include "passes/Passes.h"
#include "passes/codegen/CodeGen.h"
#include "passes/notes/Notes.h"
#include "passes/software/Software.h"

#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace vx {
namespace {

void stripUnwantedLines(Module &module, const DeviceOptions &options) {
  if (!options.keepLines)
    StripDebugInfo(module);
}

constexpr NamedPass kPipeline[] = {
    {"lower-built-ins", lowerBuiltInVariables},
    {"export", exportSymbols},
    {"refuse-host-calls", refuseHostCalls},
    {"mark-flushes", markFlushes},
    {"lower-ptx", lowerPtx},
    {"return-in-memory", returnLargeResultsInMemory},
    {"note-barrier-guards", noteBarrierGuards},
    {"lower-exit", lowerThreadExit},
    {"link-scalar-library", linkScalarLibrary},
    {"define-arithmetic", defineArithmetic},
    {"retarget", retarget},
    {"note-copies-and-calls", noteCopiesAndCalls},
    {"hide-unset-values", hideUnsetValues},
    {"optimize", optimize},
    {"note-unset-values", noteUnsetValues},
    {"tabulate-managed", tabulateManagedVariables},
    {"expand-flushes", expandFlushes},
    {"wrap-shared-indices", wrapSharedIndices},
    {"note-source", noteSource},
    {"independent-threads", scheduleIndependentThreads},
    {"expand-float-adds", expandFloatAdds},
    {"link-convergent-library", linkConvergentLibrary},
    {"check-resolved", checkResolved},
    {"note-coherence", noteCoherence},
    {"emulate-traps", emulateTraps},
    {"emulate-barriers", emulateBarriers},
    {"pace-waits", paceWaits},
    {"emulate-atomics", emulateAtomics},
    {"emulate-half-conversions", emulateHalfConversions},
    {"link-software-forms", linkSoftwareForms},
    {"strip-lines", stripUnwantedLines},
    {"kargs-unpack", unpackKernelArguments},
    {"check-alignment", checkAlignment},
    {"lower-copies", lowerMemoryCopies},
    {"note-shared-variables", noteSharedVariables},
    {"lay-out-shared", layOutSharedMemory},
    {"lower-atomics", lowerAtomics},
    {"tidy", tidy},
    {"note-unset-variables", noteUnsetVariables},
    {"pack-products", packProducts},
};

} // namespace

ArrayRef<NamedPass> loweringPipeline() { return kPipeline; }

std::vector<StringRef> stepNames() {
  std::vector<StringRef> names;
  for (const NamedPass &pass : kPipeline)
    names.push_back(pass.name);
  for (const FunctionStep &step : functionSteps())
    names.push_back(step.name);
  append_range(names, machineStepNames());
  return names;
}

Error checkStepNames(const Inspection &inspection) {
  for (const std::string &name :
       concat<const std::string>(inspection.printBefore, inspection.printAfter))
    if (name != kEveryStep && !is_contained(stepNames(), name))
      return createStringError("unknown step '" + name +
                               "'\n  note: vxcc --list-steps prints their names");
  return Error::success();
}

Error lowerToVortex(Module &module, const DeviceOptions &options) {
  ErrorCollector errors(module.getContext());
  for (const NamedPass &pass : kPipeline) {
    runStep(pass.name, module, options.inspection, [&] { pass.run(module, options); });
    if (errors.any())
      break;
  }
  return errors.take();
}

} // namespace vx
