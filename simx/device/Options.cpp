#include "simx/device/Options.h"

#include "simx/device/HostCpus.h"
#include "support/Environment.h"

#include <dlfcn.h>
#include <fstream>
#include <unistd.h>

namespace vx::simx {
namespace {

using environment::readNumber;
using environment::refuse;
using environment::variable;

constexpr unsigned kMaxTranslateAfter = 1000000;
/// Upstream's 8 KiB stacks for this many cores fit the stack window.
constexpr unsigned kMaxCores = 128;

const Engine *readEngine(const char *name) {
  if (variable(name).empty())
    return availableEngines().back();
  std::string choices;
  for (const Engine *engine : availableEngines()) {
    if (engine->name == variable(name))
      return engine;
    choices.append(choices.empty() ? "" : ", ").append(engine->name);
  }
  refuse(name, "one that this host can run: " + choices);
}

/// It lies beside the library that holds this code.
std::string translatorPath() {
  Dl_info library{};
  dladdr(reinterpret_cast<void *>(translatorPath), &library);
  std::error_code ignored;
  return std::filesystem::canonical(library.dli_fname, ignored).parent_path() /
         "vxcc/simx-translator";
}

jit::TranslationSettings readTranslationSettings() {
  jit::TranslationSettings settings;
  settings.translateAfter =
      readNumber("VORTEX_SIMX_TRANSLATE_AFTER", 0, kMaxTranslateAfter, settings.translateAfter);
  settings.translatorPath = translatorPath();
  settings.logPath = variable("VORTEX_SIMX_LOG");
  if (!settings.logPath.empty() && !std::ofstream(settings.logPath, std::ios::app))
    refuse("VORTEX_SIMX_LOG", "a file that can be written");
  settings.dumpFolder = variable("VORTEX_SIMX_DUMP");
  if (!settings.dumpFolder.empty() && access((settings.dumpFolder + "/.").c_str(), W_OK) != 0)
    refuse("VORTEX_SIMX_DUMP", "a folder that can be written");
  settings.writesPerfMap = readNumber("VORTEX_SIMX_PERF_MAP", 0, 1, 0) != 0;
  return settings;
}

} // namespace

Options Options::fromEnvironment() {
  Options options;
  options.shape.cores = readNumber("VORTEX_SIMX_CORES", 1, kMaxCores, options.shape.cores);
  options.cpus = allowedCpus();
  options.keepsToQuota = variable("VORTEX_SIMX_THREADS").empty();
  options.threads =
      readNumber("VORTEX_SIMX_THREADS", 1, kMaxThreads, std::min(options.cpus, kMaxThreads));
  options.engine = readEngine("VORTEX_SIMX_ENGINE");
  options.translation = readTranslationSettings();
  options.tracePath = variable("VORTEX_SIMX_TRACE");
  return options;
}

} // namespace vx::simx
