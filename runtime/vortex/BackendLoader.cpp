#include "runtime/vortex/BackendLoader.h"

#include "runtime/vortex/Failure.h"
#include "support/Messages.h"

#include <cstdlib>
#include <string_view>
#include <vector>

#include <dlfcn.h>
#include <unistd.h>

/// vxcc defines this in every object that it compiles: the lib folder of its own installation.
extern "C" [[gnu::weak, gnu::visibility("hidden")]] const char __vx_library_dir[];

namespace vx {
namespace {

/// The first is the default.
constexpr const char *kBackendNames[] = {"simx", "rtlsim"};

const char *chosenName() {
  const char *setting = std::getenv("VORTEX_DRIVER");
  if (!setting || !*setting)
    return kBackendNames[0];
  std::string valid;
  for (const char *name : kBackendNames) {
    if (std::string_view(setting) == name)
      return name;
    valid += valid.empty() ? name : std::string(", ") + name;
  }
  reportError("unknown VORTEX_DRIVER '%s'; the valid names are %s", setting, valid.c_str());
  throw Failure{VX_ERR_DEVICE_LOST};
}

/// In order of preference. A bare name is left to the dynamic loader, which follows the run path.
std::vector<std::string> candidatePaths(const std::string &file) {
  std::vector<std::string> paths;
  const std::string ownPath = libraryHolding(kBackendNames);
  if (const size_t slash = ownPath.rfind('/'); slash != std::string::npos)
    paths.push_back(ownPath.substr(0, slash + 1) + file);
  if (__vx_library_dir)
    paths.push_back(__vx_library_dir + ("/" + file));
  paths.push_back(file);
  paths.push_back(VXCC_BUILD_LIBRARY_DIR "/" + file);
  paths.push_back(VXCC_INSTALL_LIBRARY_DIR "/" + file);
  return paths;
}

void *loadLibrary(const char *name) {
  const std::string file = formatText("lib%s.so", name);
  std::string tried;
  for (const std::string &path : candidatePaths(file)) {
    if (void *library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL))
      return library;
    const char *reason = dlerror();
    // A backend that is there but broken must not give way to one from another installation.
    if (path != file && access(path.c_str(), F_OK) == 0) {
      reportError("cannot load the %s backend: %s", name, reason);
      throw Failure{VX_ERR_DEVICE_LOST};
    }
    tried += (tried.empty() ? "" : ", ") + (path == file ? "the library search path" : path);
  }
  reportError("cannot find the %s backend, %s; tried %s", name, file.c_str(), tried.c_str());
  throw Failure{VX_ERR_DEVICE_LOST};
}

} // namespace

OpenBackend openBackend() {
  OpenBackend backend{chosenName(), {}};
  auto *open = reinterpret_cast<decltype(&vx_backend_open)>(
      dlsym(loadLibrary(backend.name), "vx_backend_open"));
  const char *problem = open ? open(isa::kBackendVersion, &backend.interface)
                             : "its library does not define vx_backend_open";
  // An object from vxcc 0.1 leads to that release's backend, which lacks only what tools need.
  const std::string firstProblem = problem ? problem : "";
  if (problem && open && !secure_getenv("VORTEX_TOOL"))
    problem = open(1, &backend.interface);
  if (problem) {
    reportError("cannot open the %s backend: %s", backend.name, firstProblem.c_str());
    throw Failure{VX_ERR_DEVICE_LOST};
  }
  return backend;
}

} // namespace vx
