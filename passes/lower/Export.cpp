// Decides what the host can see: kernels, and the variables that it may copy to. The module is the
// whole device program, so everything else becomes internal, and goes if nothing uses it.
//
// __constant__ variables are also gathered in one part of the image, for __isConstant to know.

#include "passes/Attributes.h"
#include "passes/KernelInfo.h"
#include "passes/Optimize.h"
#include "passes/Passes.h"
#include "passes/Target.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace vx {
namespace {

bool isVisibleToHost(const GlobalVariable &variable) {
  if (variable.hasAttribute(kHostMayNameAttribute))
    return true;
  if (variable.getAddressSpace() == kSharedAddressSpace || variable.hasLocalLinkage())
    return false;
  return variable.isExternallyInitialized() || variable.getAddressSpace() != 0;
}

void setExported(GlobalObject &object, bool exported) {
  object.setComdat(nullptr);
  object.setVisibility(GlobalValue::DefaultVisibility);
  object.setLinkage(exported ? GlobalValue::ExternalLinkage : GlobalValue::InternalLinkage);
  object.setDSOLocal(true);
}

/// A C++ static of a file, which the host could write.
bool isWritableStatic(const GlobalVariable &variable) {
  return variable.getName().starts_with("_ZL") &&
         variable.getAddressSpace() != kSharedAddressSpace &&
         (!variable.isConstant() || variable.hasAttribute(kConstantAttribute));
}

void exportVariable(GlobalVariable &variable, const DeviceOptions &options) {
  if (options.exportsStatics && isWritableStatic(variable)) {
    variable.setExternallyInitialized(true);
    variable.addAttribute(kHostMayNameAttribute);
  }
  if (!variable.isDeclaration() && !variable.hasAppendingLinkage())
    setExported(variable, isVisibleToHost(variable));
}

/// The address space does not tell them, since Clang gives it to every const variable; so our
/// __constant__ also stands for an annotation.
void markConstantVariables(const GlobalVariable &annotations) {
  for (const Use &entry : annotations.getInitializer()->operands()) {
    const auto &fields = *cast<Constant>(entry);
    auto *variable = dyn_cast<GlobalVariable>(fields.getOperand(0)->stripPointerCasts());
    StringRef text;
    getConstantStringInfo(fields.getOperand(1), text);
    if (text == "vx.constant" && variable)
      variable->addAttribute(kConstantAttribute);
  }
}

/// Returns their size.
uint64_t gatherConstantVariables(Module &module) {
  uint64_t bytes = 0;
  for (GlobalVariable &variable : module.globals()) {
    if (!variable.hasAttribute(kConstantAttribute) || variable.isDeclaration())
      continue;
    variable.setSection((".vx_constant." + variable.getName()).str());
    bytes = alignTo(bytes, variable.getAlign().valueOrOne()) +
            variable.getDataLayout().getTypeAllocSize(variable.getValueType());
  }
  return bytes;
}

} // namespace

void exportSymbols(Module &module, const DeviceOptions &options) {
  removeFromUsedLists(module, [](Constant *) { return true; });
  if (GlobalVariable *annotations = module.getNamedGlobal("llvm.global.annotations")) {
    markConstantVariables(*annotations);
    annotations->eraseFromParent();
  }
  const uint64_t constantBytes = gatherConstantVariables(module);

  for (GlobalAlias &alias : make_early_inc_range(module.aliases())) {
    alias.replaceAllUsesWith(alias.getAliasee());
    alias.eraseFromParent();
  }
  for (GlobalVariable &variable : module.globals())
    exportVariable(variable, options);
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    if (function.getCallingConv() == CallingConv::PTX_Kernel)
      markKernel(function);
    if (isKernel(function) && constantBytes != 0)
      recordConstantBytes(function, constantBytes);
    setExported(function, isKernel(function));
  }
  for (GlobalValue &value : module.global_values())
    if (value.hasExternalWeakLinkage())
      value.replaceAllUsesWith(Constant::getNullValue(value.getType()));

  runLlvmPasses(module, "globaldce");
}

} // namespace vx
