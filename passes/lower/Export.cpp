// Decides what the host can see: kernels, and the variables that it may copy to. The module is the
// whole device program, so everything else becomes internal, and goes if nothing uses it.

#include "passes/KernelInfo.h"
#include "passes/Optimize.h"
#include "passes/Passes.h"
#include "passes/Target.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace vx {
namespace {

bool isVisibleToHost(const GlobalVariable &variable) {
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

void exportVariable(GlobalVariable &variable) {
  if (!variable.isDeclaration() && !variable.hasAppendingLinkage())
    setExported(variable, isVisibleToHost(variable));
}

} // namespace

void exportSymbols(Module &module, const DeviceOptions &) {
  removeFromUsedLists(module, [](Constant *) { return true; });
  if (GlobalVariable *annotations = module.getNamedGlobal("llvm.global.annotations"))
    annotations->eraseFromParent();

  for (GlobalAlias &alias : make_early_inc_range(module.aliases())) {
    alias.replaceAllUsesWith(alias.getAliasee());
    alias.eraseFromParent();
  }
  for (GlobalVariable &variable : module.globals())
    exportVariable(variable);
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    if (function.getCallingConv() == CallingConv::PTX_Kernel)
      markKernel(function);
    setExported(function, isKernel(function));
  }
  for (GlobalValue &value : module.global_values())
    if (value.hasExternalWeakLinkage())
      value.replaceAllUsesWith(Constant::getNullValue(value.getType()));

  runLlvmPasses(module, "globaldce");
}

} // namespace vx
