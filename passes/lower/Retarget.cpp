// Makes an NVPTX module a RISC-V one. The two lay data out alike, and RISC-V treats every address
// space as the same, so only the triple, the conventions and some attributes change. Structs are
// still passed NVPTX's way, which is why the device library comes through here too.

#include "passes/Passes.h"
#include "passes/Target.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/IPO/ExpandVariadics.h"

using namespace llvm;

namespace vx {
namespace {

constexpr StringLiteral kNvptxAttributes[] = {
    "target-cpu",       "target-features",      "tune-cpu",   "frame-pointer",
    "denormal-fp-math", "denormal-fp-math-f32", "probe-stack"};

constexpr Attribute::AttrKind kHostAttributes[] = {
    Attribute::OptimizeNone, Attribute::UWTable, Attribute::StackProtect,
    Attribute::StackProtectStrong, Attribute::StackProtectReq};

template <class FunctionOrCall> void resetConvention(FunctionOrCall &value) {
  if (is_contained({CallingConv::PTX_Kernel, CallingConv::PTX_Device}, value.getCallingConv()))
    value.setCallingConv(CallingConv::C);
}

void retargetFunction(Function &function) {
  resetConvention(function);
  for (const StringRef attribute : kNvptxAttributes)
    function.removeFnAttr(attribute);
  for (const Attribute::AttrKind attribute : kHostAttributes)
    function.removeFnAttr(attribute);
  if (function.isDeclaration())
    return;

  function.setDoesNotThrow();
  // An access through a null pointer must reach the device and fault, not vanish as undefined.
  function.addFnAttr(Attribute::NullPointerIsValid);
  // Lanes meet again before a function returns, so no call is ever the last thing that it does.
  function.addFnAttr("disable-tail-calls", "true");
  for (Instruction &instruction : instructions(function))
    if (auto *call = dyn_cast<CallBase>(&instruction))
      resetConvention(*call);
}

} // namespace

void retarget(Module &module, const DeviceOptions &) {
  // Clang has already compiled va_arg for NVPTX's packed argument buffer.
  const auto isVariadic = [](const Function &function) {
    return function.isVarArg() && !function.isDeclaration();
  };
  if (module.getTargetTriple().isNVPTX() && any_of(module, isVariadic)) {
    ModuleAnalysisManager unused;
    ExpandVariadicsPass(ExpandVariadicsMode::Lowering).run(module, unused);
  }

  const std::unique_ptr<TargetMachine> machine = createTargetMachine();
  module.setTargetTriple(machine->getTargetTriple());
  module.setDataLayout(machine->createDataLayout());
  for (Function &function : module)
    retargetFunction(function);
}

} // namespace vx
