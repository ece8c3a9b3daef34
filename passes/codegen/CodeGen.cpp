// Runs LLVM's RISC-V code generator with steps of ours at three places in it, and without those
// passes of its own that would copy or merge the blocks around a split or a join.

#include "passes/codegen/CodeGen.h"

#include "passes/DeviceCompiler.h"
#include "passes/Diagnostics.h"
#include "passes/KernelInfo.h"
#include "passes/Primitives.h"
#include "passes/Target.h"
#include "passes/codegen/StackUsage.h"
#include "passes/debug/Variables.h"
#include "passes/divergence/Divergence.h"
#include "passes/lower/Coherence.h"
#include "passes/notes/Notes.h"

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/InitializePasses.h"
#include "llvm/PassInfo.h"
#include "llvm/PassRegistry.h"
#include "llvm/Target/RegisterTargetPassConfigCallback.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace vx {
namespace {

constexpr StringLiteral kDisabledPasses[] = {"early-tailduplication", "tailduplication",
                                             "branch-folder"};

AnalysisID passNamed(StringRef name) {
  const PassInfo *info = PassRegistry::getPassRegistry()->getPassInfo(name);
  if (!info)
    reportFatalInternalError("this LLVM lacks the pass " + name);
  return info->getTypeInfo();
}

constexpr FunctionStep kFunctionSteps[] = {
    {"note-loads", noteUsesOfLoads},   {"serialize-calls", serializeIndirectCalls},
    {"normalize-flow", normalizeFlow}, {"guard-branches", guardBranches},
    {"separate-lines", separateLines}, {"expand-primitives", expandPrimitives},
};

class FunctionStepsPass final : public FunctionPass {
public:
  static inline char ID = 0;
  explicit FunctionStepsPass(const Inspection &inspection)
      : FunctionPass(ID), inspection(inspection) {}
  StringRef getPassName() const override { return "Vortex steps on IR"; }

  bool runOnFunction(Function &function) override {
    for (const FunctionStep &step : kFunctionSteps)
      runStep(step.name, function, inspection, [&] { step.run(function); });
    return true;
  }

private:
  const Inspection &inspection;
};

/// What the steps on machine code gather for the image.
struct Findings {
  StackUsage stacks;
  std::vector<LabelledNote> notes;
};

/// The start-up code keeps nothing in registers across a kernel. It does expect a return, and the
/// frame lowering finds its two pointers only among the saved registers.
void freeSavedRegisters(MachineFunction &kernel) {
  const TargetRegisterInfo &registers = *kernel.getSubtarget().getRegisterInfo();
  SmallVector<MCPhysReg> kept;
  for (const MCPhysReg *saved = registers.getCalleeSavedRegs(&kernel); *saved; ++saved)
    if (is_contained({"X1", "X8", "X9"}, StringRef(registers.getName(*saved))))
      kept.push_back(*saved);
  kernel.getRegInfo().setCalleeSavedRegs(kept);
}

void shapeKernelFrame(MachineFunction &function, Findings &findings) {
  if (!isKernel(function.getFunction()))
    return;
  freeSavedRegisters(function);
  findings.stacks.addMargins(function);
}

/// The code generator calls helpers by name for what it cannot do inline. None is in the image.
void refuseHelperCalls(const MachineFunction &function) {
  const Function &source = function.getFunction();
  for (const MachineBasicBlock &block : function)
    for (const MachineInstr &instruction : block)
      if (instruction.isCall() && instruction.getOperand(0).isSymbol() &&
          !source.getParent()->getFunction(instruction.getOperand(0).getSymbolName()))
        reportError(source.getContext(),
                    quotedName(source) + " uses an operation that is not supported on Vortex\n" +
                        "  note: it would need " + instruction.getOperand(0).getSymbolName());
}

void recordFrame(MachineFunction &function, Findings &findings) {
  findings.stacks.recordFrame(function);
}

void recordNotes(MachineFunction &function, Findings &findings) {
  collectNotes(function, findings.notes);
}

template <auto Step> void withoutFindings(MachineFunction &function, Findings &) { Step(function); }

struct MachineStep {
  StringRef name;
  void (*run)(MachineFunction &function, Findings &findings);
};

constexpr MachineStep kAfterSelection[] = {
    {"shape-kernel-frame", shapeKernelFrame},
    {"guard-selected-branches", withoutFindings<guardSelectedBranches>},
};

constexpr MachineStep kLastSteps[] = {
    {"tighten-regions", withoutFindings<tightenRegions>},
    {"check-branches", withoutFindings<checkBranches>},
    {"check-helper-calls", withoutFindings<refuseHelperCalls>},
    {"record-frame", recordFrame},
    {"collect-notes", recordNotes},
};

/// Each table makes a class of its own, since LLVM tells passes apart by their ID.
template <const auto &Steps> class MachineStepsPass final : public MachineFunctionPass {
public:
  static inline char ID = 0;
  MachineStepsPass(Findings &findings, const Inspection &inspection)
      : MachineFunctionPass(ID), findings(findings), inspection(inspection) {}
  StringRef getPassName() const override { return "Vortex steps on machine code"; }

  bool runOnMachineFunction(MachineFunction &function) override {
    for (const MachineStep &step : Steps)
      runStep(step.name, function, inspection, [&] { step.run(function, findings); });
    return true;
  }

private:
  Findings &findings;
  const Inspection &inspection;
};

void generate(Module &module, CodeGenFileType type, raw_pwrite_stream &output, Findings &findings,
              const DeviceOptions &options) {
  const Inspection &inspection = options.inspection;
  const std::unique_ptr<TargetMachine> machine = createTargetMachine(options.features);
  initializeCodeGen(*PassRegistry::getPassRegistry());
  const RegisterTargetPassConfigCallback hook(
      [&](TargetMachine &configured, PassManagerBase &, TargetPassConfig *config) {
        if (&configured != machine.get())
          return;
        for (const StringRef name : kDisabledPasses)
          config->disablePass(passNamed(name));
        config->insertPass(passNamed("callbrprepare"), new FunctionStepsPass(inspection));
        config->insertPass(passNamed("finalize-isel"),
                           new MachineStepsPass<kAfterSelection>(findings, inspection));
        config->insertPass(passNamed("riscv-expand-atomic-pseudo"),
                           new MachineStepsPass<kLastSteps>(findings, inspection));
      });

  TargetLibraryInfoImpl noLibrary(module.getTargetTriple());
  noLibrary.disableAllFunctions();
  legacy::PassManager passes;
  passes.add(new TargetLibraryInfoWrapperPass(noLibrary));
  if (machine->addPassesToEmitFile(passes, output, nullptr, type))
    reportFatalInternalError("this LLVM cannot write RISC-V code");
  passes.run(module);
}

bool usesVariable(const Module &module, StringRef name) {
  const GlobalVariable *variable = module.getNamedGlobal(name);
  return variable && !variable->use_empty();
}

} // namespace

ArrayRef<FunctionStep> functionSteps() { return kFunctionSteps; }

std::vector<StringRef> machineStepNames() {
  std::vector<StringRef> names;
  for (const MachineStep &step : concat<const MachineStep>(kAfterSelection, kLastSteps))
    names.push_back(step.name);
  return names;
}

Expected<DeviceProgram> emitVortexCode(Module &module, const DeviceOptions &options,
                                       CodeGenFileType type, raw_pwrite_stream &output) {
  DeviceProgram program;
  program.target = options.features;
  program.needsCoherentLoads = needsCoherentLoads(module);
  // See runtime/device/Launch.h.
  program.usesPrintBuffer = usesVariable(module, "__vx_printing_has_descriptors");
  program.usesHeap = usesVariable(module, "__vx_heap_has_descriptors");
  for (GlobalVariable &variable : module.globals()) {
    if (variable.isDeclaration() || !variable.hasExternalLinkage())
      continue;
    // The host writes __constant__ variables, so they stay out of the image's read-only part.
    variable.setConstant(false);
    program.variables.push_back(variable.getName().str());
  }

  ErrorCollector errors(module.getContext());
  Findings findings;
  generate(module, type, output, findings, options);
  program.notes = std::move(findings.notes);
  for (Function *kernel : kernelsOf(module)) {
    program.kernels.push_back(describeKernel(*kernel));
    findings.stacks.describe(*kernel, program.kernels.back());
  }
  if (errors.any())
    return errors.take();
  return program;
}

} // namespace vx
