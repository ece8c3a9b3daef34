// Hands findings to vxgdb, if that has started the program.
#pragma once

#include "tools/common/Debugger.h"
#include "tools/vxcheck/Finding.h"

namespace vx::check {

/// Null under vxcheck itself.
inline tools::Debugger *debugger = nullptr;

void showInKernel(const Finding &finding);
void showOnHost(const Finding &finding);

} // namespace vx::check
