// Refuses what is still missing or unsupported now that the library is linked and the optimiser
// has removed the code that never runs.

#include "passes/Diagnostics.h"
#include "passes/Passes.h"
#include "passes/Primitives.h"
#include "passes/Target.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace vx {
namespace {

constexpr StringLiteral kSeparateCompilationNote = "a definition in another file needs -rdc=true";
constexpr StringLiteral kLinkerSymbols[] = {"__vx_has_descriptors", "__vx_printing_has_descriptors",
                                            "__vx_heap_has_descriptors", "__vx_constant_begin",
                                            "__vx_constant_end"};

/// An instruction that uses the value, perhaps through constants; the earliest that was written.
const Instruction *findUse(const GlobalValue &value) {
  SmallSetVector<const User *, 8> users(from_range, value.users());
  const Instruction *found = nullptr;
  for (size_t next = 0; next < users.size(); ++next) {
    if (const auto *instruction = dyn_cast<Instruction>(users[next]))
      found = instruction;
    else
      users.insert_range(users[next]->users());
  }
  return found;
}

void reportUse(const GlobalValue &value, const Twine &message, const Twine &note = {}) {
  if (const Instruction *use = findUse(value))
    reportError(*use, message, note);
  else
    reportError(value.getContext(), message);
}

void reportDeferredErrors(const Function &marker) {
  for (const User *user : marker.users()) {
    const auto &call = *cast<CallInst>(user);
    StringRef message = "unsupported operation";
    getConstantStringInfo(call.getArgOperand(0), message);
    reportError(call, message);
  }
}

void checkDeclaration(const Function &function) {
  const StringRef name = function.getName();
  if (name == kDeferredError)
    reportDeferredErrors(function);
  else if (function.isTargetIntrinsic() || name.starts_with("llvm.nvvm."))
    reportUse(function, "the intrinsic " + name + " is not supported on Vortex");
  else if (name.starts_with("__nv_"))
    reportUse(function, "the device library has no function " + name);
  else if (!function.isIntrinsic() && !isPrimitive(function))
    reportUse(function, "undefined device function " + quotedName(function),
              kSeparateCompilationNote);
}

} // namespace

void checkResolved(Module &module, const DeviceOptions &) {
  for (Function &function : module) {
    function.removeDeadConstantUsers();
    if (function.isDeclaration() && !function.use_empty())
      checkDeclaration(function);
  }
  for (GlobalVariable &variable : module.globals()) {
    variable.removeDeadConstantUsers();
    const bool isDefinedLater = variable.getAddressSpace() == kSharedAddressSpace ||
                                is_contained(kLinkerSymbols, variable.getName());
    if (variable.isDeclaration() && !variable.use_empty() && !isDefinedLater)
      reportUse(variable, "undefined device variable " + quotedName(variable),
                kSeparateCompilationNote);
  }
  if (const GlobalVariable *constructors = module.getNamedGlobal("llvm.global_ctors"))
    if (constructors->getValueType()->getArrayNumElements() != 0)
      reportError(module.getContext(), "device variables cannot have dynamic initialisers");
  if (!module.getModuleInlineAsm().empty())
    reportError(module.getContext(), "assembly outside a function is not supported in device code");
}

} // namespace vx
