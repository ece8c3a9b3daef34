// What a call may do that concerns the other lanes, through any depth of further calls.
#pragma once

#include "passes/Inline.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"

namespace llvm {
class CallBase;
class FunctionType;
class Instruction;
class Module;
} // namespace llvm

namespace vx {

class Calls {
public:
  explicit Calls(llvm::Module &module);

  /// Whether the instruction can see a store that another thread makes while this one runs.
  bool observes(const llvm::Instruction &instruction) const;
  /// Whether plain loads that follow the instruction can.
  bool synchronises(const llvm::Instruction &instruction) const;

  /// The functions in which a lane may have to wait for another, and their callers.
  const FunctionSet &stopping() const { return stoppingFunctions; }
  /// Those of them that the call may go to.
  llvm::SmallVector<llvm::Function *> stoppingTargets(const llvm::CallBase &call) const;

  /// Whether what the function observes decides if it calls itself.
  bool waitsByRecursion(llvm::Function &function) const;

  /// The functions that bear on waiting and that can be inlined to the last call.
  const FunctionSet &worthInlining() const { return inlinable; }

private:
  llvm::SmallVector<llvm::Function *> targetsOf(const llvm::CallBase &call) const;
  bool callsAnyOf(const FunctionSet &functions, const llvm::Instruction &instruction) const;
  FunctionSet withCallers(FunctionSet functions) const;
  bool isRecursive(llvm::Function &function) const;
  bool stopsByItself(llvm::Function &function) const;

  llvm::DenseMap<const llvm::FunctionType *, llvm::SmallVector<llvm::Function *>> addressTaken;
  llvm::DenseMap<const llvm::Function *, FunctionSet> callers;
  FunctionSet observing;
  FunctionSet synchronising;
  FunctionSet stoppingFunctions;
  FunctionSet inlinable;
};

} // namespace vx
