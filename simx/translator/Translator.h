// Runs warps by translating their hot code to AVX-512, and interpreting the rest.
#pragma once

#include "simx/engine/Runner.h"

#include <memory>

namespace vx::simx {

/// Code is translated when it has been reached `threshold` times. Returns null if the host does not
/// allow code to be generated. The engine must be kAvx512Engine.
std::unique_ptr<Runner> makeTranslator(unsigned threshold);

} // namespace vx::simx
