// Finds and opens the backend that VORTEX_DRIVER names.
#pragma once

#include "isa/backend/Backend.h"

namespace vx {

struct OpenBackend {
  const char *name;
  isa::Backend interface;
};

/// On failure, says why on standard error and throws.
OpenBackend openBackend();

} // namespace vx
