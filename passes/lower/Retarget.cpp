// Makes an NVPTX module a RISC-V one. The two lay data out alike, and RISC-V treats every address
// space as the same, so only the triple, the conventions, some attributes and the alignment of
// arrays change. Structs are still passed NVPTX's way, which is why the device library comes
// through here too.

#include "passes/Passes.h"
#include "passes/Target.h"
#include "passes/debug/Variables.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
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

/// Programs read an array of chars or floats as int or float4, which works since nvcc aligns it so.
Align alignmentBySize(Type *type, const DataLayout &layout) {
  constexpr uint64_t kWidestAccess = 16;
  if (!type->isAggregateType() || !type->isSized())
    return {};
  const uint64_t size = layout.getTypeAllocSize(type);
  return Align(bit_floor(std::clamp<uint64_t>(size, 1, kWidestAccess)));
}

void alignVariable(GlobalVariable &variable) {
  // Shared variables are aligned when they are laid out, and string literals are only read as text.
  if (variable.isDeclaration() || variable.getAddressSpace() == kSharedAddressSpace ||
      variable.hasPrivateLinkage() || variable.hasAppendingLinkage())
    return;
  const DataLayout &layout = variable.getDataLayout();
  variable.setAlignment(std::max(variable.getPointerAlignment(layout),
                                 alignmentBySize(variable.getValueType(), layout)));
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
  for (Instruction &instruction : instructions(function)) {
    if (auto *call = dyn_cast<CallBase>(&instruction))
      resetConvention(*call);
    if (auto *local = dyn_cast<AllocaInst>(&instruction))
      local->setAlignment(std::max(
          local->getAlign(), alignmentBySize(local->getAllocatedType(), function.getDataLayout())));
  }
}

} // namespace

void retarget(Module &module, const DeviceOptions &options) {
  // Clang has already compiled va_arg for NVPTX's packed argument buffer.
  const auto isVariadic = [](const Function &function) {
    return function.isVarArg() && !function.isDeclaration();
  };
  if (module.getTargetTriple().isNVPTX() && any_of(module, isVariadic)) {
    ModuleAnalysisManager unused;
    ExpandVariadicsPass(ExpandVariadicsMode::Lowering).run(module, unused);
  }

  const std::unique_ptr<TargetMachine> machine = createTargetMachine(options.features);
  module.setTargetTriple(machine->getTargetTriple());
  module.setDataLayout(machine->createDataLayout());
  for (Function &function : module)
    retargetFunction(function);
  for_each(module.globals(), alignVariable);
  flattenDescribedAddresses(module);
}

} // namespace vx
