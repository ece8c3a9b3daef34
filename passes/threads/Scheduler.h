// CUDA's independent thread scheduling, in software.
#pragma once

#include "passes/threads/Resumable.h"

#include <map>

namespace vx {

/// The resumable copies of a module's functions, which its kernels share.
using Resumables = std::map<const llvm::Function *, Resumable>;

/// Makes the kernel's step a function that runs the lanes which call it to their ends.
void buildScheduler(const Resumable &kernel, Resumables &functions, const Calls &calls);

} // namespace vx
