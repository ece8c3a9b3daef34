// Names for kernels and functions. A library's may have thousands of characters.
#pragma once

#include "tools/vxprof/Profile.h"

namespace vx::prof {

/// A function's name without its result and parameters.
std::string plainName(std::string_view symbol);

/// A name for a table. A long one loses its namespaces, and then its template arguments, from the
/// innermost outwards and from the last to the first.
std::string abbreviated(const std::string &name);

/// Sets each kernel's signature, name and label. Overloads keep their parameters. Names and labels
/// that are still alike are numbered, in the given order.
void nameKernels(std::span<const std::unique_ptr<Kernel>> kernels);

} // namespace vx::prof
