// The routines for hosts with AVX-512.
#define VX_HOST avx512
#include "simx/translation/Routines.h"
#include "simx/translation/routines/Choice.h"

vx::simx::jit::Routine vx::simx::jit::avx512RoutineFor(const Site &site) {
  return avx512::routineFor(site);
}
