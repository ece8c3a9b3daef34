// The steps that give a software form to what the target lacks. Each does nothing for a target that
// has the feature. They make calls to runtime/device/software/, which a later step links in.
#pragma once

#include "passes/Inline.h"
#include "passes/Passes.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

namespace vx {

PassFunction emulateTraps;
PassFunction emulateBarriers;
PassFunction paceWaits;
PassFunction emulateAtomics;
PassFunction emulateHalfConversions;

/// emulateTraps leaves calls of these names, and emulateBarriers completes them.
inline constexpr llvm::StringLiteral kTrapFunction = "__vx_trap";
inline constexpr llvm::StringLiteral kHeedTrapsFunction = "__vx_heed_traps";

/// Calls a function in which the active lanes act together.
inline void callCollective(llvm::IRBuilderBase &builder, llvm::StringRef name) {
  llvm::Module &module = *builder.GetInsertBlock()->getModule();
  llvm::CallInst *call = builder.CreateCall(module.getOrInsertFunction(name, builder.getVoidTy()));
  call->setConvergent();
  call->setCannotMerge();
}

/// A list that stays as it is while the module is rewritten.
template <class Predicate>
llvm::SmallVector<llvm::Instruction *> findInstructions(llvm::Module &module, Predicate isWanted) {
  llvm::SmallVector<llvm::Instruction *> found;
  for (llvm::Function &function : module)
    for (llvm::Instruction &instruction : instructions(function))
      if (isWanted(instruction))
        found.push_back(&instruction);
  return found;
}

template <class Predicate> FunctionSet functionsWith(llvm::Module &module, Predicate isWanted) {
  FunctionSet functions;
  for (llvm::Instruction *instruction : findInstructions(module, isWanted))
    functions.insert(instruction->getFunction());
  return functions;
}

/// The first instruction of each loop that may go on until another thread changes memory.
llvm::SmallVector<llvm::Instruction *> findWaitingLoops(llvm::Module &module);

} // namespace vx
