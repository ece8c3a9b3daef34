// The interpreter for any host.
#define VX_HOST portable
#include "simx/interpreter/Interpreter.h"

constinit const vx::simx::Engine vx::simx::kPortableEngine = portable::makeEngine("portable");
