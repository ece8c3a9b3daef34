// Checks the promises on which the code generator relies.
#pragma once

#include "simx/translator/analysis/Analysis.h"

namespace vx::simx::jit {

/// Throws std::logic_error, naming the place and the variable, if one is broken.
void verify(const Analysis &analysis);

} // namespace vx::simx::jit
