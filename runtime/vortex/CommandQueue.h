// Commands that run in order. A queue is only data: the Executor finds the threads.
#pragma once

#include "runtime/vortex/Event.h"
#include "runtime/vortex/LaunchRegisters.h"

#include <functional>
#include <list>
#include <thread>

namespace vx {

struct Wait {
  Ref<Event> event;
  uint64_t value = 1;
  /// The wait is all that the command does, and so is skipped with it.
  bool isTheCommand = false;
};

struct Command {
  enum class Length : uint8_t {
    Brief, ///< A few microseconds.
    Long,
    Unbounded, ///< A callback, which may wait for anything.
  };

  /// May be empty, and may throw.
  std::function<void()> work = nullptr;
  /// Called in place of `work` if the command is skipped. May be empty.
  std::function<void(vx_result_t)> onSkip = nullptr;
  Length length = Length::Brief;
  /// The command lasts until their launches have ended.
  std::vector<DeviceCommand> deviceCommands = {};
  /// It is skipped if one of these fails.
  std::vector<Wait> waits = {};
};

struct QueuedCommand {
  Command command;
  Ref<Event> event;
  Timing timing;
  bool predatesShutDown = true;
  std::shared_ptr<isa::CommandWatch> watch = nullptr;
  size_t waitsMet = 0;
  vx_result_t result = VX_SUCCESS;
};

/// The Executor guards all that can change.
class CommandQueue : public std::enable_shared_from_this<CommandQueue> {
public:
  CommandQueue(Device &device, uint32_t flags, uint64_t number)
      : device(device), flags(flags), number(number) {}

  bool stopsOnFault() const { return (flags & VX_QUEUE_STOP_ON_FAULT) != 0; }

  Device &device;
  const uint32_t flags;
  const uint64_t number;

private:
  friend class Executor;

  /// The first is blocked, ready, on a thread or on the device.
  std::list<QueuedCommand> entries;
  /// While it has entries, since its last handle may go before they do.
  std::shared_ptr<CommandQueue> self;
  /// Its place among the queues whose first entry only needs a thread.
  std::optional<std::list<CommandQueue *>::iterator> readyPlace;
  std::thread::id runner; ///< The thread that is in the first command.
  uint64_t enqueued = 0;
  uint64_t ended = 0;
  std::shared_ptr<isa::CommandWatch> lastEnded; ///< A tool's.
  vx_result_t firstError = VX_SUCCESS;
};

} // namespace vx

/// The object behind vx_queue_h. The last release waits for the commands.
struct vx_queue : vx::RefCounted<vx_queue> {
  vx_queue(vx::Device &device, uint32_t flags);
  ~vx_queue();

  const std::shared_ptr<vx::CommandQueue> commands;
};

namespace vx {
using Queue = ::vx_queue;
} // namespace vx
