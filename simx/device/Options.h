// How the simulator is set up. docs/simx.md describes the environment variables.
#pragma once

#include "isa/backend/DeviceShape.h"
#include "simx/engine/Engine.h"
#include "simx/translation/Translations.h"

#include <string>

namespace vx::simx {

struct Options {
  isa::DeviceShape shape;
  unsigned threads = 1;
  const Engine *engine = availableEngines().back();
  jit::TranslationSettings translation;
  /// Where to write a line for each instruction; empty for nowhere.
  std::string tracePath;

  /// Throws std::invalid_argument, with a message for the user.
  static Options fromEnvironment();
};

} // namespace vx::simx
