#include "runtime/vortex/Device.h"

#include "runtime/vortex/ToolLoader.h"
#include "support/Messages.h"

#include <chrono>
#include <cinttypes>
#include <cstdlib>

namespace vx {
namespace {

/// For a tool to see the work in flight. Bounded, since a program may leave a kernel that never
/// ends.
constexpr std::chrono::seconds kExitPatience{30};

constinit std::mutex openMutex;
constinit Device *theDevice = nullptr;

void shutDownAtExit() {
  if (CodeOwner::current() == CodeOwner::Program) {
    guarded([] { theDevice->shutDown(); });
    return;
  }
  theDevice->launcher.shutDown();
  disownProcess();
}

} // namespace

Device &Device::open() {
  const std::lock_guard lock(openMutex);
  if (theDevice)
    return *theDevice;

  OpenBackend backend = openBackend();
  isa::Tool *tool = attachTool();
  if (tool)
    backend.interface = tool->deviceOpened(backend.name, std::move(backend.interface));
  Device &device = *(theDevice = new Device(std::move(backend), tool));
  claimProcess();
  // Registered after the backend's static destructors, so it runs before them.
  std::atexit(shutDownAtExit);

  logLine("open device: driver=%s cores=%u warps=%u threads=%u", device.backendName,
          device.shape.cores, device.shape.warpsPerCore, isa::kWarpLanes);
  logLine("global memory: alloc_base=0x%" PRIx64 " size=%" PRIu64, device.memory.poolBase(),
          device.memory.capacity());
  return device;
}

void Device::reset() {
  if (launcher.isShutDown())
    return;
  if (memory.tool)
    executor.withDevice([this] { memory.tool->deviceReset(); });
  limits.reset();
  faults.take();
}

void Device::shutDown() {
  if (memory.tool)
    executor.awaitIdle(kExitPatience);
  launcher.shutDown();
  executor.drainDevice();
  executor.withDevice([this] {
    launcher.closeBackend();
    console.dropPrintBuffers();
  });
}

} // namespace vx
