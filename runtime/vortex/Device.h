// The process's one device. It is never destroyed, so nothing needs to keep it alive.
#pragma once

#include "runtime/vortex/BackendLoader.h"
#include "runtime/vortex/Executor.h"

namespace vx {

class Device {
public:
  /// The first call that succeeds loads the backend.
  static Device &open();

  /// Forgets the fault, frees the kernels' heap and restores the limits.
  void reset();
  /// Ends all launches and closes the backend, before the backend's own destructors run.
  void shutDown();

  const char *const backendName;
  const isa::DeviceShape shape;
  GlobalMemory memory;
  Console console{memory};
  Limits limits{memory};
  FaultLog faults;
  DeviceClock clock{shape};
  LaunchRegisters registers{shape};
  Descriptors descriptors{memory, console, limits};
  Launcher launcher;
  Executor executor{*this};
  std::atomic<uint64_t> queuesMade = 0;

  /// What vortex.h keeps between calls.
  struct {
    std::mutex mutex;
    vx_queue_h queue = nullptr;
  } legacy;

private:
  Device(OpenBackend backend, isa::Tool *tool)
      : backendName(backend.name), shape(backend.interface->shape()), memory(tool),
        launcher(std::move(backend.interface), descriptors, faults, clock) {}
};

} // namespace vx
