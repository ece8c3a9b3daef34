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

  /// What vortex.h keeps between calls.
  struct {
    std::mutex mutex;
    vx_queue_h queue = nullptr;
  } legacy;

private:
  explicit Device(const OpenBackend &backend)
      : console(memory), launcher(backend, memory, console) {}
};

} // namespace vx
