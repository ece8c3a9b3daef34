// LLVM's optimiser, set up for a GPU: no C library, no vector registers, and lanes that diverge.

#include "passes/Optimize.h"

#include "passes/Passes.h"
#include "passes/Target.h"
#include "passes/debug/Variables.h"
#include "passes/lower/HalfChains.h"

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/StandardInstrumentations.h"
#include "llvm/Transforms/Scalar/SROA.h"

using namespace llvm;

namespace vx {
namespace {

PipelineTuningOptions withoutVectorizers() {
  PipelineTuningOptions tuning;
  tuning.LoopVectorization = false;
  tuning.LoopInterleaving = false;
  tuning.SLPVectorization = false;
  return tuning;
}

bool isOutsideItsVariable(const LoadInst &load) {
  const DataLayout &layout = load.getDataLayout();
  int64_t offset = 0;
  const auto *variable = dyn_cast<AllocaInst>(
      GetPointerBaseWithConstantOffset(load.getPointerOperand(), offset, layout));
  const std::optional<TypeSize> size =
      variable ? variable->getAllocationSize(layout) : std::nullopt;
  return size && static_cast<uint64_t>(offset) >= *size;
}

/// A read just outside a local array gives some value on a GPU, which a program may then multiply
/// by 0. SROA would make it poison, and with it the whole result. Such a read shows when a loop has
/// been unrolled, and LLVM's pipeline has no place for a pass between that and SROA.
void defineOverrunsBefore(StringRef pass, Any unit) {
  if (pass != SROAPass::name())
    return;
  // The loads themselves stay, so no analysis is spoilt.
  for (Instruction &instruction :
       instructions(const_cast<Function *>(any_cast<const Function *>(unit))))
    if (auto *load = dyn_cast<LoadInst>(&instruction); load && isOutsideItsVariable(*load))
      load->replaceAllUsesWith(Constant::getNullValue(load->getType()));
}

struct PassEnvironment {
  explicit PassEnvironment(const Module &module) {
    callbacks.registerBeforeNonSkippedPassCallback(defineOverrunsBefore);
    timeTrace.registerCallbacks(callbacks);
    TargetLibraryInfoImpl noLibrary(module.getTargetTriple());
    noLibrary.disableAllFunctions();
    functions.registerPass([&] { return TargetLibraryAnalysis(noLibrary); });
    functions.registerPass(warpAwareCostModel);
    builder.registerLoopAnalyses(loops);
    builder.registerFunctionAnalyses(functions);
    builder.registerCGSCCAnalyses(callGraph);
    builder.registerModuleAnalyses(modules);
    builder.crossRegisterProxies(loops, functions, callGraph, modules);
  }

  TimeProfilingPassesHandler timeTrace;
  PassInstrumentationCallbacks callbacks;
  PassBuilder builder{nullptr, withoutVectorizers(), std::nullopt, &callbacks};
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager callGraph;
  ModuleAnalysisManager modules;
};

/// Even unoptimised code is put in SSA form and loses its dead branches: the later steps look for
/// loops that wait, and refuse unsupported instructions wherever they remain.
void simplifyOnly(Module &module) {
  runLlvmPasses(module, "always-inline,cgscc(function-attrs)");
  {
    const PinnedVariables pinned(to_vector(make_pointer_range(module)));
    runLlvmPasses(module, "function(sroa,instsimplify,simplifycfg,dce)");
  }
  runLlvmPasses(module, "globaldce");
}

} // namespace

void runLlvmPasses(Module &module, StringRef pipeline) {
  PassEnvironment environment(module);
  ModulePassManager passes;
  cantFail(environment.builder.parsePassPipeline(passes, pipeline));
  passes.run(module, environment.modules);
}

void runLlvmPasses(Function &function, StringRef pipeline) {
  PassEnvironment environment(*function.getParent());
  FunctionPassManager passes;
  cantFail(environment.builder.parsePassPipeline(passes, pipeline));
  passes.run(function, environment.functions);
}

void optimize(Module &module, const DeviceOptions &options) {
  if (options.optLevel == 0)
    return simplifyOnly(module);
  // Asking for this pipeline by its name would turn the vectorisers on again.
  PassEnvironment environment(module);
  environment.builder.registerPeepholeEPCallback(
      [](FunctionPassManager &passes, OptimizationLevel) { passes.addPass(ShortenHalfChains()); });
  environment.builder.buildPerModuleDefaultPipeline(OptimizationLevel::O3)
      .run(module, environment.modules);
}

void tidy(Module &module, const DeviceOptions &options) {
  if (options.optLevel == 0) {
    runLlvmPasses(module, "globaldce");
    keepStatementsApart(module);
    return;
  }
  runLlvmPasses(module, "function(sroa,scalarizer,early-cse<memssa>,"
                        "instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(licm),early-cse,"
                        "adce),globaldce");
}

} // namespace vx
