#include "runtime/common/ToolLoader.h"

#include "support/Messages.h"

#include <cstdlib>

#include <dlfcn.h>

namespace vx {
namespace {

AttachedTool attach() {
  // A set-user-ID program must not run a library of its caller's choice.
  const char *path = secure_getenv("VORTEX_TOOL");
  if (!path || !*path)
    return {};

  isa::Tool *tool = nullptr;
  const char *problem = nullptr;
  if (void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL)) {
    auto *entry = reinterpret_cast<decltype(&vx_tool_attach)>(dlsym(library, "vx_tool_attach"));
    problem = entry ? entry(isa::kInterfaceVersion, &tool) : "it does not define vx_tool_attach";
  } else {
    problem = dlerror();
  }
  if (problem)
    return {true, nullptr,
            formatText("cannot attach the tool '%s' that VORTEX_TOOL names: %s", path, problem)};
  return {true, tool, {}};
}

} // namespace

const AttachedTool &attachedTool() {
  // It is never destroyed, so static destructors may use it.
  static const auto *const attached = new AttachedTool(attach());
  return *attached;
}

} // namespace vx
