// Names for kernels, short enough for a table.
#pragma once

#include "tools/vxprof/Profile.h"

namespace vx::prof {

/// A function's name without its result and parameters.
std::string shortName(std::string_view symbol);

/// Sets each kernel's signature and name. Overloads keep their parameters, and kernels that differ
/// only in their images are numbered in the given order.
void nameKernels(std::span<const std::unique_ptr<Kernel>> kernels);

} // namespace vx::prof
