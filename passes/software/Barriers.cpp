// Upstream has 8 barriers where CUDA has 16, and they wait for ever for a warp that has ended. The
// device library has two forms that mend this (runtime/device/software/Endings.cpp): a quick one
// for barriers of the whole block, and a general one. Each has a function that a kernel calls as it
// starts, and one for a warp that ends.
//
// A function has one form for all the kernels that reach it. So kernels that share a barrier or a
// trap all take the most general form that any of them needs.

#include "passes/KernelInfo.h"
#include "passes/Optimize.h"
#include "passes/Primitives.h"
#include "passes/software/Software.h"

#include "llvm/ADT/EquivalenceClasses.h"

using namespace llvm;

namespace vx {
namespace {

/// Each serves for those before it.
enum class Form { None, Whole, Named };

std::string nameIn(Form form, StringRef function) {
  constexpr StringLiteral kSuffixes[] = {"_none", "_whole", "_named"};
  return (function + kSuffixes[static_cast<size_t>(form)]).str();
}

/// Nothing for an instruction that is the same in all forms.
std::optional<Form> formNeededBy(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  if (!call)
    return std::nullopt;
  if (is_contained({kTrapFunction, kHeedTrapsFunction}, call->getCalledOperand()->getName()))
    return Form::None;
  const std::optional<isa::Opcode> opcode = opcodeOfPrimitive(instruction);
  if (opcode == isa::Opcode::Bar && csrReadBy(*call->getArgOperand(1)) == isa::Csr::BlockWarps)
    return Form::Whole;
  if (opcode == isa::Opcode::Bar || opcode == isa::Opcode::BarArrive)
    return Form::Named;
  return std::nullopt;
}

class Forms {
public:
  Forms(Module &module, ArrayRef<Instruction *> calls) {
    FunctionSet callers;
    for (Instruction *call : calls)
      callers.insert(call->getFunction());
    for (Function &function : module)
      groups.insert(&function);
    for (Function *kernel : kernelsOf(module))
      for (Function *function : functionsReachedFrom(*kernel))
        if (callers.contains(function))
          groups.unionSets(kernel, function);
    for (Instruction *call : calls) {
      Form &form = byLeader[groups.getLeaderValue(call->getFunction())];
      form = std::max(form, formNeededBy(*call).value_or(Form::None));
    }
  }

  Form of(Function &function) const { return byLeader.lookup(groups.getLeaderValue(&function)); }

private:
  EquivalenceClasses<Function *> groups;
  DenseMap<Function *, Form> byLeader;
};

void redirect(CallBase &call, Form form) {
  const std::string name = nameIn(form, call.getCalledOperand()->getName());
  call.setCalledFunction(call.getModule()->getOrInsertFunction(name, call.getFunctionType()));
}

/// With a single return, all lanes that are left come to it together.
void enclose(Function &kernel, Form form) {
  runLlvmPasses(kernel, "mergereturn");
  IRBuilder<> builder(&*kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  callCollective(builder, nameIn(form, "__vx_enter"));
  for (BasicBlock &block : kernel) {
    if (!llvm::isa<ReturnInst>(block.getTerminator()))
      continue;
    builder.SetInsertPoint(block.getTerminator());
    callCollective(builder, nameIn(form, "__vx_leave"));
  }
}

} // namespace

void emulateBarriers(Module &module, const DeviceOptions &options) {
  if (options.features.has(isa::Feature::FullBarriers))
    return;
  const auto calls = findInstructions(
      module, [](const Instruction &instruction) { return formNeededBy(instruction).has_value(); });
  const Forms forms(module, calls);
  for (Instruction *call : calls)
    redirect(cast<CallBase>(*call), forms.of(*call->getFunction()));
  for (Function *kernel : kernelsOf(module))
    if (const Form form = forms.of(*kernel); form != Form::None)
      enclose(*kernel, form);
}

} // namespace vx
