// The interpreter for hosts with AVX-512.
#define VX_HOST avx512
#include "simx/interpreter/Interpreter.h"

constinit const vx::simx::Engine vx::simx::kAvx512Engine = avx512::makeEngine("avx512");
