// The variables and parameters that a module declares.
#pragma once

#include "passes/ptx/Syntax.h"

#include "llvm/IR/Module.h"

namespace vx::ptx {

struct Storage {
  /// An integer for a scalar, and otherwise an array of them.
  llvm::Type *type;
  llvm::Align alignment;
};

llvm::Expected<Storage> storageOf(const Variable &variable, llvm::LLVMContext &context);

/// For the spaces global, const and shared. A definition has zeros until `initialize`.
llvm::Expected<llvm::GlobalVariable *> declareGlobal(const Variable &variable,
                                                     llvm::Module &module);

/// Apart, since an initial value may hold the address of anything in the module.
llvm::Error initialize(llvm::GlobalVariable &global, const Variable &variable);

llvm::GlobalValue::LinkageTypes inIr(Linkage linkage);

} // namespace vx::ptx
