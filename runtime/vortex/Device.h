// The process's one device. It is never destroyed, so nothing needs to keep it alive.
#pragma once

#include "runtime/vortex/Launcher.h"

namespace vx {

class Device {
public:
  /// The first call that succeeds loads the backend.
  static Device &open();

  GlobalMemory memory;
  Console console;
  Launcher launcher;
  std::atomic<uint64_t> queuesMade = 0;

  /// What vortex.h keeps between calls.
  struct {
    std::mutex mutex;
    vx_queue_h queue = nullptr;
  } legacy;

private:
  Device(const OpenBackend &backend, isa::Tool *tool)
      : memory(tool), console(memory), launcher(backend, memory, console) {}
};

} // namespace vx
