// Reports where the warps of a deadlocked launch wait.
#pragma once

#include "tools/vxcheck/checker/CheckedBlock.h"

namespace vx::check {

/// At least one of the blocks' warps is live.
void reportDeadlock(CheckedLaunch &launch, std::span<const CheckedBlock *const> blocks);

} // namespace vx::check
