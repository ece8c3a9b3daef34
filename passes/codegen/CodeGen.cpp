// Runs LLVM's RISC-V code generator with three passes of ours inside it, and without those of its
// own that would copy or merge the blocks around a split or a join.

#include "isa/image/ImageHeader.h"
#include "passes/DeviceCompiler.h"
#include "passes/Diagnostics.h"
#include "passes/KernelInfo.h"
#include "passes/Primitives.h"
#include "passes/Target.h"
#include "passes/codegen/StackUsage.h"
#include "passes/divergence/Divergence.h"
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

class DivergencePass final : public FunctionPass {
public:
  static inline char ID = 0;
  DivergencePass() : FunctionPass(ID) {}
  StringRef getPassName() const override { return "Vortex divergence"; }

  bool runOnFunction(Function &function) override {
    noteUsesOfLoads(function);
    handleDivergence(function);
    expandPrimitives(function);
    return true;
  }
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

class AfterSelectionPass final : public MachineFunctionPass {
public:
  static inline char ID = 0;
  explicit AfterSelectionPass(StackUsage &stacks) : MachineFunctionPass(ID), stacks(stacks) {}
  StringRef getPassName() const override { return "Vortex selected branches"; }

  bool runOnMachineFunction(MachineFunction &function) override {
    if (isKernel(function.getFunction())) {
      freeSavedRegisters(function);
      stacks.addMargins(function);
    }
    return guardSelectedBranches(function);
  }

private:
  StackUsage &stacks;
};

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

class FinalPass final : public MachineFunctionPass {
public:
  static inline char ID = 0;
  FinalPass(StackUsage &stacks, std::vector<LabelledNote> &notes)
      : MachineFunctionPass(ID), stacks(stacks), notes(notes) {}
  StringRef getPassName() const override { return "Vortex final checks"; }

  bool runOnMachineFunction(MachineFunction &function) override {
    tightenRegions(function);
    checkBranches(function);
    refuseHelperCalls(function);
    stacks.recordFrame(function);
    collectNotes(function, notes);
    return true;
  }

private:
  StackUsage &stacks;
  std::vector<LabelledNote> &notes;
};

void generate(Module &module, CodeGenFileType type, raw_pwrite_stream &output, StackUsage &stacks,
              std::vector<LabelledNote> &notes) {
  const std::unique_ptr<TargetMachine> machine = createTargetMachine();
  initializeCodeGen(*PassRegistry::getPassRegistry());
  const RegisterTargetPassConfigCallback hook(
      [&](TargetMachine &configured, PassManagerBase &, TargetPassConfig *config) {
        if (&configured != machine.get())
          return;
        for (const StringRef name : kDisabledPasses)
          config->disablePass(passNamed(name));
        config->insertPass(passNamed("callbrprepare"), new DivergencePass);
        config->insertPass(passNamed("finalize-isel"), new AfterSelectionPass(stacks));
        config->insertPass(passNamed("riscv-expand-atomic-pseudo"), new FinalPass(stacks, notes));
      });

  TargetLibraryInfoImpl noLibrary(module.getTargetTriple());
  noLibrary.disableAllFunctions();
  legacy::PassManager passes;
  passes.add(new TargetLibraryInfoWrapperPass(noLibrary));
  if (machine->addPassesToEmitFile(passes, output, nullptr, type))
    reportFatalInternalError("this LLVM cannot write RISC-V code");
  passes.run(module);
}

/// Whether any code reads the field of the image header, or might.
bool usesHeaderField(const Module &module, uint64_t field) {
  const GlobalVariable *header = module.getNamedGlobal("__vx_image_header");
  return header && any_of(header->users(), [&](const User *user) {
           APInt offset(64, 0);
           const bool isField = user->getType()->isPointerTy() &&
                                user->stripAndAccumulateConstantOffsets(module.getDataLayout(),
                                                                        offset, true) == header;
           return !isField || offset == field || offset == 0;
         });
}

} // namespace

Expected<DeviceProgram> emitVortexCode(Module &module, const DeviceOptions &, CodeGenFileType type,
                                       raw_pwrite_stream &output) {
  DeviceProgram program;
  program.usesPrintBuffer = usesHeaderField(module, offsetof(isa::ImageHeader, printBuffer));
  program.usesHeap = usesHeaderField(module, offsetof(isa::ImageHeader, heap));
  for (GlobalVariable &variable : module.globals()) {
    if (variable.isDeclaration() || !variable.hasExternalLinkage())
      continue;
    // The host writes __constant__ variables, so they stay out of the image's read-only part.
    variable.setConstant(false);
    program.variables.push_back(variable.getName().str());
  }

  ErrorCollector errors(module.getContext());
  StackUsage stacks;
  generate(module, type, output, stacks, program.notes);
  for (Function *kernel : kernelsOf(module)) {
    program.kernels.push_back(describeKernel(*kernel));
    stacks.describe(*kernel, program.kernels.back());
  }
  if (errors.any())
    return errors.take();
  return program;
}

} // namespace vx
