// The backend that vxcheck puts in each device's place: simx, with a watcher for each launch that
// the user has not left out.
#pragma once

#include "tools/common/Turns.h"
#include "tools/vxcheck/checker/LaunchWatcher.h"

namespace vx::check {

using tools::Turns;

std::unique_ptr<isa::Backend> makeCheckingSimulator(const isa::DeviceShape &shape,
                                                    Surroundings &surroundings, Turns &turns);

} // namespace vx::check
