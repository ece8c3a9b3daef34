// The process's one device. It is never destroyed, so nothing needs to keep it alive.
#pragma once

#include "runtime/vortex/Launcher.h"

namespace vx {

class CommandQueue;

class Device {
public:
  /// The first call that succeeds loads the backend.
  static Device &open();

  /// Has exit wait a while for the queue's work if a tool is attached, so that the tool sees it.
  void awaitAtExit(const std::shared_ptr<CommandQueue> &queue);
  void shutDown();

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

  std::mutex awaitedMutex;
  std::vector<std::weak_ptr<CommandQueue>> awaited;
};

} // namespace vx
