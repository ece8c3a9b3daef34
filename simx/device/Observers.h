// The watchers that only look on.
#pragma once

#include "isa/backend/Observer.h"
#include "simx/device/Watcher.h"

#include <cstdio>
#include <memory>

namespace vx::simx {

/// Writes a line for each instruction.
std::unique_ptr<Watcher> makeTracer(std::FILE *file);
/// Passes each instruction on to a tool.
std::unique_ptr<Watcher> makeStepReporter(isa::StepObserver &observer);

} // namespace vx::simx
