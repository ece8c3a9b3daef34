// Reports a copy to the host of device memory that nothing has written.
#pragma once

#include "tools/vxcheck/checker/Buffers.h"
#include "tools/vxcheck/checker/Reporter.h"

namespace vx::check {

/// Sound programs copy whole buffers of which they use a part. So unless `isPartEnough`, every byte
/// must be undefined.
void checkCopyToHost(const isa::Transfer &copy, const HostStack &caller, bool isPartEnough,
                     Buffers &buffers, Reporter &reporter);

} // namespace vx::check
