// Attaches the tool that VORTEX_TOOL names.
#pragma once

#include "isa/backend/Tool.h"

namespace vx {

struct AttachedTool {
  bool isAskedFor = false;
  /// Null if it could not be attached, which `problem` then explains.
  isa::Tool *tool = nullptr;
  std::string problem;
};

/// The first call loads it.
const AttachedTool &attachedTool();

} // namespace vx
