// Tells from the host's machine code whether a program has dropped the result of a call.
#pragma once

#include "support/HostStack.h"

namespace vx::check {

/// For the stack of a call that is about to return from our runtime. False if there is any doubt.
bool isResultDiscarded(const PortableStack &stack);

} // namespace vx::check
