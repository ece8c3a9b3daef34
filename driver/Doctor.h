// vxcc --doctor: what this installation finds on this machine, and whether a kernel runs.
#pragma once

#include "support/tool/Installation.h"

#include "llvm/Support/Error.h"

namespace vx {

/// Prints a line for each part. Fails if something is missing that every program needs.
llvm::Error examine(const Installation &installation);

} // namespace vx
