// Memory for the planes of histories. Blocks make and drop them all the time, and a large launch
// needs gigabytes of them, so they are cut from large chunks and used again.
#pragma once

#include "tools/vxcheck/checker/Stamp.h"

#include <span>

namespace vx::check {

// Only the thread that runs a launch may call these.

/// Empty stamps. `count` is a power of two, and they take no more than 64 KiB.
std::span<Stamp> takePlane(size_t count);
/// Does nothing with an empty one.
void returnPlane(std::span<Stamp> plane);

} // namespace vx::check
