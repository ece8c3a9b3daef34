// From a kernel's machine code to the host's.
#pragma once

#include "simx/translation/Translation.h"

namespace vx::simx::jit {

/// If that cannot be done, the result's `failure` says why.
Translation translate(const Request &request);

} // namespace vx::simx::jit
