#include "runtime/vortex/Device.h"

#include "runtime/common/ToolLoader.h"
#include "runtime/vortex/VisibleDevices.h"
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
constinit Platform *thePlatform = nullptr;
constinit std::array<std::atomic<Device *>, kMaxDevices> devices{};
constinit std::atomic<bool> isExiting = false;

void forEachDevice(void (*use)(Device &)) {
  for (Device *device : devices)
    if (device)
      use(*device);
}

/// Null if none is asked for.
isa::Tool *requireTool() {
  const AttachedTool &attached = attachedTool();
  if (attached.isAskedFor && discreteDevice())
    reportError("vxcheck and vxprof cannot watch an upstream device; set VORTEX_DRIVER to simx");
  else if (!attached.problem.empty())
    reportError("%s", attached.problem.c_str());
  else
    return attached.tool;
  throw Failure{VX_ERR_DEVICE_LOST};
}

void stopLaunches() {
  isExiting = true;
  forEachDevice([](Device &device) { device.launcher.shutDown(); });
}

/// Closes the backends before their own destructors run.
void shutDownAtExit() {
  if (CodeOwner::current() != CodeOwner::Program) {
    stopLaunches();
    disownProcess();
    return;
  }
  guarded([] {
    if (thePlatform->tool)
      thePlatform->executor.awaitIdle(kExitPatience);
    stopLaunches();
    forEachDevice([](Device &device) { device.close(); });
  });
}

} // namespace

Device &Device::open(uint32_t index) {
  const std::lock_guard lock(openMutex);
  require(index < visibleDevices().size());
  if (Device *known = devices[index])
    return *known;
  require(!isExiting, VX_ERR_DEVICE_LOST);

  OpenBackend backend = openBackend();
  const bool isFirst = std::ranges::none_of(devices, [](const Device *known) { return known; });
  if (!thePlatform)
    thePlatform = new Platform(requireTool());
  if (isa::Tool *tool = thePlatform->tool)
    backend.interface = tool->deviceOpened(backend.name, std::move(backend.interface));
  Device &device = *(devices[index] = new Device(*thePlatform, index, std::move(backend)));
  if (isFirst) {
    claimProcess();
    // Registered after the backend's static destructors, so it runs before them.
    std::atexit(shutDownAtExit);
  }

  logLine("open device: driver=%s cores=%u warps=%u threads=%u", device.backendName,
          device.shape.cores, device.shape.warpsPerCore, isa::kWarpLanes);
  logLine("global memory: alloc_base=0x%" PRIx64 " size=%" PRIu64, device.memory.poolBase(),
          device.memory.capacity());
  return device;
}

void Device::reset() {
  if (launcher.isShutDown())
    return;
  // A tool does not know the device of a buffer, and would take those of the others for leaks.
  if (memory.tool && memory.isAloneInUse())
    executor.withDevice(*this, [this] { memory.tool->deviceReset(); });
  limits.reset();
  faults.take();
  console.hasPrinted = false;
}

void Device::close() {
  executor.drainDevice(*this);
  executor.withDevice(*this, [this] {
    launcher.closeBackend();
    console.dropPrintBuffers();
  });
}

} // namespace vx
