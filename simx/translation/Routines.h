// What translated code calls for the instructions that it does not do itself.
#pragma once

#include "simx/translation/Translation.h"

namespace vx::simx::jit {

/// For a site of the kind Routed. routines/ has one source for all, compiled for each host.
Routine avx2RoutineFor(const Site &site);
Routine avx512RoutineFor(const Site &site);
Routine neonRoutineFor(const Site &site);

} // namespace vx::simx::jit
