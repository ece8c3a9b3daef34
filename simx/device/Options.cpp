#include "simx/device/Options.h"

#include "simx/device/Environment.h"

#include <sched.h>

namespace vx::simx {
namespace {

constexpr unsigned kMaxThreads = 1024;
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

unsigned hostThreads() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

} // namespace

Options Options::fromEnvironment() {
  Options options;
  options.shape.cores = readNumber("VORTEX_SIMX_CORES", 1, kMaxCores, options.shape.cores);
  options.threads = readNumber("VORTEX_SIMX_THREADS", 1, kMaxThreads, hostThreads());
  options.engine = readEngine("VORTEX_SIMX_ENGINE");
  options.translateAfter =
      readNumber("VORTEX_SIMX_TRANSLATE_AFTER", 0, kMaxTranslateAfter, options.translateAfter);
  options.tracePath = variable("VORTEX_SIMX_TRACE");
  return options;
}

} // namespace vx::simx
