// How vxgdb runs a program under vxcheck. The checker is then libvortex's tool, and passes on to
// the debugger what that needs to know.
#pragma once

#include "isa/backend/Tool.h"
#include "simx/device/Watcher.h"

#include <string>

namespace vx::tools {

/// As a Tool, it hears of allocations and images.
class Debugger : public isa::Tool {
public:
  /// `checker` may be null. Only one thread at a time may use any of the watchers.
  virtual std::unique_ptr<simx::Watcher> supervise(const isa::Launch &launch,
                                                   const simx::Commons &commons,
                                                   std::unique_ptr<simx::Watcher> checker) = 0;

  // These return when the user goes on. The first is called from within a watcher.
  virtual void stopInKernel(const std::string &finding, std::optional<model::Index3> block,
                            std::optional<model::Index3> thread) = 0;
  virtual void stopOnHost(const std::string &finding) = 0;

protected:
  ~Debugger() = default;
};

} // namespace vx::tools

/// libvxcheck.so's. It comes before vx_tool_attach.
extern "C" __attribute__((visibility("default"))) void
vx_check_set_debugger(vx::tools::Debugger *debugger);
