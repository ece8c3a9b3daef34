#include "runtime/vortex/ToolLoader.h"

#include "runtime/vortex/BackendLoader.h"
#include "runtime/vortex/Failure.h"
#include "support/Messages.h"

#include <cstdlib>

#include <dlfcn.h>

namespace vx {

isa::Tool *attachTool() {
  // A set-user-ID program must not run a library of its caller's choice.
  const char *path = secure_getenv("VORTEX_TOOL");
  if (!path || !*path)
    return nullptr;

  if (discreteDevice()) {
    reportError("vxcheck and vxprof cannot watch an upstream device; set VORTEX_DRIVER to simx");
    throw Failure{VX_ERR_DEVICE_LOST};
  }

  isa::Tool *tool = nullptr;
  const char *problem = nullptr;
  if (void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL)) {
    auto *attach = reinterpret_cast<decltype(&vx_tool_attach)>(dlsym(library, "vx_tool_attach"));
    problem = attach ? attach(isa::kInterfaceVersion, &tool) : "it does not define vx_tool_attach";
  } else {
    problem = dlerror();
  }
  if (problem) {
    reportError("cannot attach the tool '%s' that VORTEX_TOOL names: %s", path, problem);
    throw Failure{VX_ERR_DEVICE_LOST};
  }
  return tool;
}

} // namespace vx
