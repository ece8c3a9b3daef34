// How the simulator is set up. docs/simx.md describes the environment variables.
#pragma once

#include "isa/DeviceShape.h"
#include "simx/engine/Engine.h"

#include <string>

namespace vx::simx {

struct Options {
  isa::DeviceShape shape;
  unsigned threads = 1;
  const Engine *engine = availableEngines().back();
  /// How often code is reached before it is translated, where the engine allows; 0 for never.
  /// Translating an instruction costs about as much as interpreting it a few hundred times.
  unsigned translateAfter = 200;
  /// Where to write a line for each instruction; empty for nowhere.
  std::string tracePath;

  /// Throws std::invalid_argument, with a message for the user.
  static Options fromEnvironment();
};

} // namespace vx::simx
