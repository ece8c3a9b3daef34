// Evaluates a breakpoint's condition for a whole warp, so that gdb hears only of threads that meet
// it.
#pragma once

#include "simx/engine/Warp.h"

#include <string_view>

namespace vx::debug {

/// The active lanes for which a gdb agent expression is true. Those for which it cannot be
/// evaluated count too: gdb evaluates it again, and says what is wrong.
model::LaneMask lanesMeeting(std::string_view bytecode, const simx::Warp &warp);

} // namespace vx::debug
