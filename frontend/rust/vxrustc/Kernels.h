// Which of a crate's functions are kernels, and making them so.
#pragma once

#include "driver/Options.h"

namespace llvm {
class Function;
class GlobalValue;
class Module;
} // namespace llvm

namespace vx::rust {

/// The functions of these names; or without any, all that are `#[no_mangle]` and return nothing.
llvm::Expected<std::vector<llvm::Function *>> findKernels(llvm::Module &crate,
                                                          const Arguments &names);

/// Replaces the function with a kernel of its name.
void makeKernel(llvm::Function &function);

bool isMangled(const llvm::GlobalValue &value);

} // namespace vx::rust
