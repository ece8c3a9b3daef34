// What -G asks of the passes: that a debugger finds every variable, and may change it.
#pragma once

#include "llvm/ADT/ArrayRef.h"

#include <cstdint>

namespace llvm {
class Function;
class GlobalVariable;
class Module;
class StoreInst;
class Value;
} // namespace llvm

namespace vx {

/// Whether its debug information is more than lines.
bool describesVariables(const llvm::Function &function);

/// While it lives, no optimiser can take the program's own variables out of memory.
class PinnedVariables {
public:
  explicit PinnedVariables(llvm::ArrayRef<llvm::Function *> functions);
  PinnedVariables(const PinnedVariables &) = delete;
  PinnedVariables &operator=(const PinnedVariables &) = delete;
  ~PinnedVariables();

private:
  llvm::Function *pin = nullptr;
};

bool isDescribedVariable(llvm::Value &value);

/// The variable now lies at `offset` in a frame, or if `isIndirect` its address does. `frameStore`
/// puts the frame's address on the stack, and is marked for the function below.
void describeInFrame(llvm::Value &variable, llvm::StoreInst &frameStore, uint64_t offset,
                     bool isIndirect);

/// Where such a function has been put into a loop, moves that place on the stack out of it.
void hoistFrameAddresses(llvm::Module &module);

/// Has the code generator leave statements in order, and read each variable anew.
void keepStatementsApart(llvm::Module &module);

/// Begins a block at each new line of such a function, since the code generator mixes the
/// instructions of a block.
void separateLines(llvm::Function &function);

/// Clang describes variables as lying in NVPTX's address spaces. Vortex has one.
void flattenDescribedAddresses(llvm::Module &module);

/// Tells debuggers where a shared variable lies in a block's share, when these functions use it.
void describeSharedVariable(llvm::GlobalVariable &variable, uint64_t offset,
                            llvm::ArrayRef<llvm::Function *> users);

} // namespace vx
