#include "runtime/vortex/BackendLoader.h"

#include "runtime/common/OwnFolder.h"
#include "runtime/vortex/Failure.h"
#include "support/Messages.h"

#include <cstdlib>
#include <filesystem>
#include <string_view>

#include <dlfcn.h>

namespace vx {
namespace {

/// The first is the default.
constexpr const char *kBackendNames[] = {"simx", "rtlsim"};
/// This one is followed by a colon and a path, which the backend reads for itself.
constexpr const char *kUpstream = "upstream";

constinit std::atomic<DiscreteDevice *> theDiscreteDevice = nullptr;

const char *chosenName() {
  const char *setting = std::getenv("VORTEX_DRIVER");
  if (!setting || !*setting)
    return kBackendNames[0];
  if (const std::string_view text = setting; text.substr(0, text.find(':')) == kUpstream)
    return kUpstream;
  std::string valid;
  for (const char *name : kBackendNames) {
    if (std::string_view(setting) == name)
      return name;
    valid += valid.empty() ? name : std::string(", ") + name;
  }
  reportError("unknown VORTEX_DRIVER '%s'; the valid names are %s, %s:PATH", setting, valid.c_str(),
              kUpstream);
  throw Failure{VX_ERR_DEVICE_LOST};
}

/// The backend beside libvortex.so, or else the one that the dynamic loader finds.
void *loadLibrary(const char *name) {
  const std::string file = formatText("lib%s.so", name);
  const std::filesystem::path beside = ownFolder() / file;
  const bool isBeside = beside.is_absolute() && std::filesystem::exists(beside);
  if (void *library = dlopen(isBeside ? beside.c_str() : file.c_str(), RTLD_LAZY | RTLD_LOCAL))
    return library;
  reportError("cannot load the %s backend from beside libvortex.so%s: %s%s", name,
              isBeside ? "" : " or from the library search path", dlerror(),
              isBeside ? "" : "\n  note: in a checkout, scripts/setup builds every backend");
  throw Failure{VX_ERR_DEVICE_LOST};
}

} // namespace

OpenBackend openBackend() {
  const char *name = chosenName();
  void *library = loadLibrary(name);
  auto *open = reinterpret_cast<decltype(&vx_backend_open)>(dlsym(library, "vx_backend_open"));
  isa::Backend *backend = nullptr;
  if (const char *problem = open ? open(isa::kInterfaceVersion, &backend)
                                 : "its library does not define vx_backend_open") {
    reportError("cannot open the %s backend: %s", name, problem);
    throw Failure{VX_ERR_DEVICE_LOST};
  }
  if (void *discrete = dlsym(library, "vx_backend_discrete"))
    theDiscreteDevice = reinterpret_cast<decltype(&vx_backend_discrete)>(discrete)();
  return {name, std::unique_ptr<isa::Backend>(backend)};
}

DiscreteDevice *discreteDevice() { return theDiscreteDevice; }

} // namespace vx
