// Keeps the list of the blocks that kernels have from malloc.
#pragma once

#include "tools/vxcheck/checker/Areas.h"

namespace vx::check {

/// `address` is malloc's result, and may be null.
void noteMalloc(CheckedLaunch &launch, Areas &areas, uint64_t address, uint64_t size,
                const Site &site);
void noteFree(CheckedLaunch &launch, Areas &areas, uint64_t address, const Site &site,
              ThreadId thread);

} // namespace vx::check
