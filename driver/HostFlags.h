// Fits the flags that a build meant for its host compiler to Clang.
#pragma once

#include "driver/Invocation.h"

namespace vx {

/// Sets aside the flags that only GCC knows, adds those that an MPI wrapper would, and finds the
/// host's C++ library.
llvm::Error adaptHostFlags(Invocation &invocation);

} // namespace vx
