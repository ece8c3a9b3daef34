// Conversions between the members of an operator's struct and the arguments of the C interface.
#pragma once

#include "vxops.h"
#include "vxops/Definition.h"

namespace vx::ops {

vxops_argument toCArgument(const void *arguments, const Parameter &parameter);

/// Sets the member, or refuses an argument of the wrong type.
void fromCArgument(const vxops_argument &argument, const Parameter &parameter, void *arguments);

} // namespace vx::ops
