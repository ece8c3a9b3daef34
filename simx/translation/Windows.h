// Chooses the window of a site, in which its accesses need no check but one comparison.
#pragma once

#include "simx/engine/Warp.h"
#include "simx/translation/Translation.h"

namespace vx::simx::jit {

/// The one that holds `address`, or an empty one. For a StackRow, the address is a height.
SiteWindow windowAround(const Translation &translation, const Site &site, const Warp &warp,
                        uint64_t address);

/// An address that the site is likely to use in this launch.
uint64_t likelyAddress(const Site &site, const Warp &warp, uint64_t lastAddress);

} // namespace vx::simx::jit
