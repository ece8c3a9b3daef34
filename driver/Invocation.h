// The state of one run of the driver.
#pragma once

#include "driver/Installation.h"
#include "driver/Options.h"
#include "driver/Workspace.h"

namespace vx {

struct Invocation {
  Options options;
  Installation installation;
  Workspace workspace;
  /// The file that hides an NVIDIA toolkit from Clang, or "" if there is none to hide.
  std::string toolkitOverlay;
};

} // namespace vx
