// Inlining that a lowering needs, whatever the optimisation level and the function's attributes.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SetVector.h"

namespace llvm {
class Function;
}

namespace vx {

using FunctionSet = llvm::SetVector<llvm::Function *>;

/// The given functions, and all that reach one of them by direct calls.
FunctionSet transitiveCallers(llvm::ArrayRef<llvm::Function *> functions);

/// Inlines into `caller` the calls to `callees`, and those that this uncovers. Recursive calls
/// stay.
void inlineCallsTo(const FunctionSet &callees, llvm::Function &caller);

} // namespace vx
