#include "runtime/vortex/Device.h"

#include "runtime/common/Messages.h"
#include "runtime/vortex/ToolLoader.h"

#include <cinttypes>
#include <cstdlib>

namespace vx {
namespace {

struct Process {
  std::mutex mutex;
  Device *device = nullptr;
};

Process &process() { return processWide<Process, Layer::Vortex>(); }

void shutDownAtExit() {
  if (!isForkedChild())
    process().device->launcher.shutDown();
}

} // namespace

Device &Device::open() {
  Process &state = process();
  const std::lock_guard lock(state.mutex);
  if (state.device)
    return *state.device;

  OpenBackend backend = openBackend();
  isa::Tool *tool = attachTool();
  if (tool)
    tool->deviceOpened(backend.name, backend.interface);
  state.device = new Device(backend, tool);
  claimProcess();
  // Registered after the backend's static destructors, so it runs before them.
  std::atexit(shutDownAtExit);

  const Launcher &launcher = state.device->launcher;
  logLine("open device: driver=%s cores=%u warps=%u threads=%u", launcher.backendName(),
          launcher.shape().cores, launcher.shape().warpsPerCore, isa::kWarpLanes);
  logLine("global memory: alloc_base=0x%" PRIx64 " size=%" PRIu64, state.device->memory.poolBase(),
          isa::kGlobalMemoryBytes);
  return *state.device;
}

} // namespace vx
