// Finds and opens the backend that VORTEX_DRIVER names.
#pragma once

#include "isa/backend/Backend.h"
#include "runtime/common/DiscreteDevice.h"

#include <memory>

namespace vx {

struct OpenBackend {
  const char *name;
  std::unique_ptr<isa::Backend> interface;
};

/// On failure, says why on standard error and throws.
OpenBackend openBackend();

/// Null unless an open backend has memory of its own. The process then has no other device.
DiscreteDevice *discreteDevice();

} // namespace vx
