#include "runtime/vortex/Device.h"

#include "runtime/vortex/CommandQueue.h"
#include "runtime/vortex/ToolLoader.h"
#include "support/Messages.h"

#include <chrono>
#include <cinttypes>
#include <cstdlib>

namespace vx {
namespace {

/// Bounded, since a program may leave a kernel that never ends.
constexpr std::chrono::seconds kExitPatience{30};

struct Process {
  std::mutex mutex;
  Device *device = nullptr;
};

Process &process() { return processWide<Process, Layer::Vortex>(); }

void shutDownAtExit() {
  if (!isForkedChild())
    process().device->shutDown();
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

void Device::awaitAtExit(const std::shared_ptr<CommandQueue> &queue) {
  if (!memory.tool)
    return;
  const std::lock_guard lock(awaitedMutex);
  std::erase_if(awaited, [](const auto &known) { return known.expired(); });
  awaited.push_back(queue);
}

void Device::shutDown() {
  std::unique_lock lock(awaitedMutex);
  const std::vector<std::weak_ptr<CommandQueue>> queues = std::exchange(awaited, {});
  lock.unlock();

  using Clock = std::chrono::steady_clock;
  const Clock::time_point deadline = Clock::now() + kExitPatience;
  for (const std::weak_ptr<CommandQueue> &known : queues) {
    const std::chrono::nanoseconds left = deadline - std::min(deadline, Clock::now());
    if (const std::shared_ptr<CommandQueue> queue = known.lock())
      queue->finish(left.count());
  }
  launcher.shutDown();
}

} // namespace vx
