// On a GPU the warps of a block start together, and some programs need that without knowing it.
// They launch blocks of several rows but never look at threadIdx.y, so each row repeats the same
// `x[i] += ...`. That is harmless if all rows load before any stores, and wrong if one warp has
// finished before the next begins. So such warps are lined up in front of their first store.
#pragma once

#include "simx/engine/Runner.h"

namespace vx::simx {

/// Whether the launch has blocks of several rows, in more than one warp.
bool mayRepeatRows(const Grid &grid);

/// Runs a new warp up to its first store. Gives up, and returns false, on finding that the kernel
/// tells its rows apart. Throws a WarpFault.
bool lineUp(Warp &warp, Runner &runner);

} // namespace vx::simx
