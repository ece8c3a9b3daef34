// Fits the flags that a build meant for its host compiler to Clang.
#pragma once

#include "driver/Invocation.h"

namespace vx {

/// Sets aside the flags that only GCC knows, and adds those that an MPI wrapper would.
llvm::Error adaptHostFlags(Invocation &invocation);

} // namespace vx
