// The routines for hosts with AVX2.
#define VX_HOST avx2
#include "simx/translation/Routines.h"
#include "simx/translation/routines/Choice.h"

vx::simx::jit::Routine vx::simx::jit::avx2RoutineFor(const Site &site) {
  return avx2::routineFor(site);
}
