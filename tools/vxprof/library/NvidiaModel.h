// What an access would cost on an NVIDIA GPU, by the rules of CUDA's programming guide. There a
// vector is one access, global memory moves in sectors of 32 bytes, and shared memory has 32 banks.
#pragma once

#include "tools/vxprof/library/MemoryModel.h"

namespace vx::prof {

/// The first part of a vector pays for all of it. The other spaces cost nothing here.
NvidiaCost nvidiaCostOf(const Access &access, Space space, model::LaneMask lanes,
                        const SortedAddresses &sorted);

} // namespace vx::prof
