// One of the process's devices. It is never destroyed, so nothing needs to keep it alive.
#pragma once

#include "runtime/vortex/BackendLoader.h"
#include "runtime/vortex/Executor.h"

namespace vx {

/// What all devices share.
struct Platform {
  explicit Platform(isa::Tool *tool) : tool(tool) {}

  isa::Tool *const tool;
  AddressSpace addresses;
  Executor executor;
  std::atomic<uint64_t> queuesMade = 0;
};

class Device {
public:
  /// The first call that succeeds for an index opens a backend for it.
  static Device &open(uint32_t index);

  /// Forgets the fault, frees the kernels' heap and restores the limits.
  void reset();
  /// After its launcher has been shut down: waits for the launches, and closes the backend.
  void close();

  Platform &platform;
  /// Among the visible devices.
  const uint32_t index;
  const char *const backendName;
  const isa::DeviceShape shape;
  GlobalMemory memory;
  Console console{memory};
  Limits limits{memory};
  FaultLog faults;
  DeviceClock clock{shape};
  LaunchRegisters registers{shape};
  LaunchLists launchLists{memory, shape, index, limits};
  Descriptors descriptors{memory, console, limits, launchLists};
  Launcher launcher;
  Executor &executor = platform.executor;

  /// What vortex.h keeps between calls.
  struct {
    std::mutex mutex;
    vx_queue_h queue = nullptr;
  } legacy;

private:
  Device(Platform &platform, uint32_t index, OpenBackend backend)
      : platform(platform), index(index), backendName(backend.name),
        shape(backend.interface->shape()), memory(platform.addresses, platform.tool),
        launcher(std::move(backend.interface), descriptors, faults, clock) {}
};

} // namespace vx
