#include "passes/Target.h"

#include "passes/Primitives.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/TargetTransformInfoImpl.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"

#include <mutex>

using namespace llvm;

namespace vx {
namespace {

constexpr StringLiteral kTriple = "riscv64-unknown-elf";
// Vortex gains nothing from neighbouring accesses in a row, and gathering them costs spills.
constexpr StringLiteral kFeatures =
    "+m,+a,+f,+d,+zicond,+relax,+prefer-w-inst,"
    "+disable-misched-load-clustering,+disable-misched-store-clustering";

/// Settings that LLVM offers only as command-line options.
constexpr std::pair<StringLiteral, StringLiteral> kLlvmOptions[] = {
    // Instruction selection must not turn `a && b` into two branches.
    {"jump-is-expensive", "true"},
    // Wide division and conversion become loops in IR, where they get their splits.
    {"expand-div-rem-bits", "64"},
    {"expand-fp-convert-bits", "64"},
    // Two nested loops must not become one: lanes meet at the end of each.
    {"keep-loops", "true"},
    // The image lists variables by their own symbols.
    {"riscv-enable-global-merge", "false"},
    // A split and its join cost more than a few speculated instructions.
    {"two-entry-phi-node-folding-threshold", "8"},
};

std::string featureText(isa::Features features) {
  std::string text = kFeatures.str();
  if (features.has(isa::Feature::CompareAndSwap))
    text += ",+zacas";
  if (features.has(isa::Feature::HalfConversions))
    text += ",+zfhmin";
  return text;
}

void initializeLlvm() {
  LLVMInitializeRISCVTargetInfo();
  LLVMInitializeRISCVTarget();
  LLVMInitializeRISCVTargetMC();
  LLVMInitializeRISCVAsmParser();
  LLVMInitializeRISCVAsmPrinter();
  auto &options = cl::getRegisteredOptions();
  for (const auto &[name, value] : kLlvmOptions) {
    cl::Option *option = options.lookup(name);
    if (!option || option->addOccurrence(0, name, value))
      reportFatalInternalError("this LLVM lacks the option -" + Twine(name));
  }
}

class WarpCostModel final : public TargetTransformInfoImplCRTPBase<WarpCostModel> {
public:
  explicit WarpCostModel(const Function &function)
      : TargetTransformInfoImplCRTPBase(function.getDataLayout()) {}

  // This also stops jump threading and unswitching, which would part lanes that should meet.
  bool hasBranchDivergence(const Function *) const override { return true; }

  // CUDA code is written on the assumption that nearly everything is inlined.
  unsigned getInliningThresholdMultiplier() const override { return 8; }

  bool isLoweredToCall(const Function *function) const override {
    return !function->isIntrinsic() && !isPrimitive(*function);
  }

  bool isLegalAddressingMode(Type *, GlobalValue *global, int64_t offset, bool, int64_t scale,
                             unsigned, Instruction * = nullptr, int64_t = 0) const override {
    return !global && scale == 0 && isInt<12>(offset);
  }

  unsigned getNumberOfRegisters(unsigned) const override { return 31; }

  void getUnrollingPreferences(Loop *loop, ScalarEvolution &,
                               TTI::UnrollingPreferences &preferences,
                               OptimizationRemarkEmitter *) const override {
    // Copies of a body with branches save little, and nest their splits.
    preferences.Partial = preferences.Runtime = loop->getNumBlocks() == 1;
    preferences.PartialThreshold = 64;
    preferences.MaxCount = 4;
  }
};

} // namespace

std::unique_ptr<TargetMachine> createTargetMachine(isa::Features features) {
  static std::once_flag initialized;
  std::call_once(initialized, initializeLlvm);

  const Triple triple(kTriple);
  std::string error;
  const Target *target = TargetRegistry::lookupTarget(triple, error);
  if (!target)
    reportFatalInternalError(Twine(error));

  TargetOptions options;
  options.MCOptions.ABIName = "lp64d";
  options.MCOptions.AsmVerbose = true;
  options.MCOptions.PreserveAsmComments = true;
  options.FunctionSections = true;
  options.DataSections = true;
  std::unique_ptr<TargetMachine> machine(target->createTargetMachine(
      triple, "generic-rv64", featureText(features), options, Reloc::Static, CodeModel::Medium));
  machine->setRequiresStructuredCFG(true);
  return machine;
}

TargetIRAnalysis warpAwareCostModel() {
  return TargetIRAnalysis([](const Function &function) {
    return TargetTransformInfo(std::make_unique<WarpCostModel>(function));
  });
}

} // namespace vx
