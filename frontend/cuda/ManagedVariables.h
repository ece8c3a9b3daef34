// The host's side of __managed__ variables.
#pragma once

#include "llvm/Support/Error.h"

namespace llvm {
class Module;
} // namespace llvm

namespace vx {

/// Makes host code reach each managed variable through the runtime.
llvm::Error redirectManagedVariables(llvm::Module &hostModule);

} // namespace vx
