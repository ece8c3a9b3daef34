// The graph as text, with the form of each instruction's result.
#pragma once

#include "simx/translator/analysis/Analysis.h"

namespace vx::simx::jit {

std::string listingOf(Analysis &analysis);

} // namespace vx::simx::jit
