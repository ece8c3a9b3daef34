// Attaches the tool that VORTEX_TOOL names.
#pragma once

#include "isa/backend/Tool.h"

namespace vx {

/// Null if there is none. On failure, says why on standard error and throws.
isa::Tool *attachTool();

} // namespace vx
