// Finds registers that an exit need not write back.
#pragma once

#include "simx/engine/Code.h"

namespace vx::simx {

/// Those of `candidates` that a lane might read, from `start` on, before it writes them. The search
/// is short and assumes no calling convention: wherever it cannot see, everything is live.
RegSet liveRegisters(const Op &start, RegSet candidates);

} // namespace vx::simx
