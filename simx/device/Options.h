// How the simulator is set up. docs/simx.md describes the environment variables.
#pragma once

#include "isa/backend/DeviceShape.h"
#include "simx/device/Watcher.h"
#include "simx/engine/Engine.h"
#include "simx/translation/Translations.h"

#include <functional>
#include <string>

namespace vx::simx {

struct Options {
  static constexpr unsigned kMaxThreads = 1024;

  isa::DeviceShape shape;
  unsigned threads = 1;
  bool keepsToQuota = false; ///< Uses fewer threads if the container has fewer CPUs.
  unsigned cpus = 1;         ///< That the host lets the process use.
  const Engine *engine = availableEngines().back();
  jit::TranslationSettings translation;
  /// Where to write a line for each instruction; empty for nowhere.
  std::string tracePath;
  /// For a tool that embeds the simulator. What it is given outlasts the watcher.
  std::function<std::unique_ptr<Watcher>(const isa::Launch &, const Commons &)> makeWatcher;
  /// If set, the launches that get no watcher from it, and so may be translated.
  std::function<bool(const isa::Launch &)> isUnwatched;

  bool watches(const isa::Launch &launch) const {
    return makeWatcher && !(isUnwatched && isUnwatched(launch));
  }

  /// Throws std::invalid_argument, with a message for the user.
  static Options fromEnvironment();
};

} // namespace vx::simx
