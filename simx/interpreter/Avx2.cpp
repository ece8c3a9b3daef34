// The interpreter for hosts with AVX2.
#define VX_HOST avx2
#include "simx/interpreter/Interpreter.h"

constinit const vx::simx::Engine vx::simx::kAvx2Engine = avx2::makeEngine("avx2");
