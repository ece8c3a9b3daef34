// To Clang a managed variable is a device variable, of which the host has only a shadow that serves
// as its name. Each use of the shadow becomes a call that asks the runtime where the variable is.
// Asking at the use, and not once at start-up, keeps the device closed until it is needed.

#include "frontend/cuda/ManagedVariables.h"

#include "passes/Attributes.h"
#include "support/tool/Report.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ReplaceConstant.h"

namespace vx {
namespace {

using namespace llvm;

bool isCompilersList(const GlobalVariable &variable) {
  return variable.getName().starts_with("llvm.") || variable.getName().starts_with("__clang_");
}

/// A variable of the program whose initial value mentions `value`, or null.
const GlobalVariable *findStaticUser(const Value &value) {
  for (const User *user : value.users()) {
    const auto *variable = dyn_cast<GlobalVariable>(user);
    if (!variable && llvm::isa<Constant>(user) && !llvm::isa<GlobalValue>(user))
      variable = findStaticUser(*user);
    if (variable && !isCompilersList(*variable))
      return variable;
  }
  return nullptr;
}

FunctionCallee declareLookUp(Module &module) {
  Type *pointer = PointerType::getUnqual(module.getContext());
  FunctionCallee callee = module.getOrInsertFunction("__vxManagedVariable", pointer, pointer);
  // The answer changes only in other calls to the runtime, so it can be hoisted out of loops.
  auto *function = cast<Function>(callee.getCallee());
  function->setMemoryEffects(MemoryEffects::inaccessibleMemOnly(ModRefInfo::Ref));
  function->setDoesNotThrow();
  function->setWillReturn();
  return callee;
}

/// The runtime gives all contexts one copy of such a variable. Clang always passes 0 there.
void registerAsManaged(GlobalVariable &shadow) {
  for (User *user : shadow.users())
    if (auto *call = dyn_cast<CallInst>(user);
        call && call->getCalledOperand()->getName() == "__cudaRegisterVar")
      call->setArgOperand(call->arg_size() - 1,
                          ConstantInt::get(Type::getInt32Ty(shadow.getContext()), 1));
}

void redirectUses(GlobalVariable &shadow, FunctionCallee lookUp) {
  convertUsersOfConstantsToInstructions({&shadow});
  SetVector<Instruction *> users;
  for (User *user : shadow.users())
    if (auto *instruction = dyn_cast<Instruction>(user))
      if (instruction->getFunction()->getName() != "__cuda_register_globals")
        users.insert(instruction);

  auto addressBefore = [&](Instruction *place) {
    CallInst *call = CallInst::Create(lookUp, {&shadow}, "", place->getIterator());
    call->setDebugLoc(place->getDebugLoc());
    return call;
  };
  for (Instruction *user : users) {
    auto *phi = dyn_cast<PHINode>(user);
    if (!phi) {
      user->replaceUsesOfWith(&shadow, addressBefore(user));
      continue;
    }
    for (BasicBlock *block : phi->blocks())
      if (phi->getIncomingValueForBlock(block) == &shadow)
        phi->setIncomingValueForBlock(block, addressBefore(block->getTerminator()));
  }
}

} // namespace

Error redirectManagedVariables(Module &hostModule) {
  for (GlobalVariable &shadow : hostModule.globals()) {
    if (shadow.getSection() != kManagedSection)
      continue;
    if (const GlobalVariable *user = findStaticUser(shadow))
      return failure(hostModule.getSourceFileName() + ": the initial value of '" +
                     demangle(user->getName()) + "' needs the address of managed variable '" +
                     demangle(shadow.getName()) + "', which is not a constant");
    shadow.setSection("");
    registerAsManaged(shadow);
    redirectUses(shadow, declareLookUp(hostModule));
  }
  return Error::success();
}

} // namespace vx
