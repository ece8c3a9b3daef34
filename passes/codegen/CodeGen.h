// The steps of ours that run inside LLVM's code generator, on one function at a time.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <vector>

namespace llvm {
class Function;
} // namespace llvm

namespace vx {

struct FunctionStep {
  llvm::StringRef name;
  void (*run)(llvm::Function &function);
};

/// Those on IR, in order.
llvm::ArrayRef<FunctionStep> functionSteps();

/// Those on machine code, which follow. They cannot run alone.
std::vector<llvm::StringRef> machineStepNames();

} // namespace vx
