// The routines for hosts with NEON.
#define VX_HOST neon
#include "simx/translation/Routines.h"
#include "simx/translation/routines/Choice.h"

vx::simx::jit::Routine vx::simx::jit::neonRoutineFor(const Site &site) {
  return neon::routineFor(site);
}
