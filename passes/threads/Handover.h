// How the lanes of a running kernel get to its scheduler.
#pragma once

#include "passes/threads/Hazards.h"
#include "passes/threads/Scheduler.h"

namespace vx {

/// Which launches a kernel leaves to its scheduler from the start.
enum class FromStart { None, WarpsAcrossRows, All };

/// In the other launches, lanes go there when they find that one of the hazards has come true.
void addScheduler(llvm::Function &kernel, FromStart fromStart, llvm::ArrayRef<Hazard> hazards,
                  Resumables &functions, const Calls &calls);

} // namespace vx
