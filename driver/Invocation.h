// The state of one run of the driver.
#pragma once

#include "driver/Options.h"
#include "driver/Workspace.h"
#include "support/tool/Installation.h"

namespace vx {

struct Invocation {
  Options options;
  Installation installation;
  Workspace workspace;
  /// The file that hides an NVIDIA toolkit from Clang, or "" if there is none to hide.
  std::string toolkitOverlay;

  CompileSetup compileSetup() const { return {options, installation, toolkitOverlay}; }
};

} // namespace vx
