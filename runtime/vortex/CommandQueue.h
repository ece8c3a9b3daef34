// Runs commands in order, on whichever thread is at hand.
//
// Waking a worker and being woken by it costs more than a short kernel does. So a thread that waits
// for a command runs the queue itself, and a brief command runs as it is enqueued. The queue's
// worker is there for work that nobody waits for. While the queue is in use the worker polls it
// between short naps, so that enqueuing needs no system call.
#pragma once

#include "runtime/vortex/Event.h"

#include <deque>
#include <functional>
#include <thread>
#include <vector>

namespace vx {

struct Command {
  /// May be empty, and may throw.
  std::function<void()> work = nullptr;
  /// Called in place of `work` if the command is skipped. May be empty.
  std::function<void(vx_result_t)> onSkip = nullptr;
  /// `work` neither blocks nor takes more than a few microseconds.
  bool isBrief = false;
};

class CommandQueue : public std::enable_shared_from_this<CommandQueue> {
public:
  CommandQueue(Device &device, uint32_t flags);

  /// `event`, if any, becomes the command's.
  void enqueue(Command command, std::vector<Ref<Event>> waitList, Ref<Event> event);

  /// Returns once the first `count` commands ever enqueued have ended.
  void runThrough(uint64_t count);
  /// Waits for all commands so far, and returns the first error since the last call.
  vx_result_t finish(uint64_t timeoutNs);
  void flush() { wake.notify_one(); }
  /// Waits for all commands, and ends the worker.
  void close();

  Device &device;
  const uint32_t flags;
  const uint64_t number;

private:
  struct Entry {
    Command command;
    std::vector<Ref<Event>> waitList;
    Ref<Event> event;
    uint64_t queuedNs = 0;
    bool predatesShutDown = true;
  };
  using Lock = std::unique_lock<std::mutex>;

  bool isRunning() const { return runner != std::thread::id(); }
  /// False if this thread is inside one of those commands, and so would wait for ever.
  bool helpUntil(Lock &lock, uint64_t count);
  void runNext(Lock &lock);
  vx_result_t execute(const Entry &entry, Timing &timing);
  void startWorker();
  void rouseWorker();
  void work();

  std::mutex mutex;
  std::condition_variable wake;       ///< For the worker.
  std::condition_variable progressed; ///< For those who wait.
  std::deque<Entry> pending;
  uint64_t enqueued = 0;
  uint64_t ended = 0;
  vx_result_t firstError = VX_SUCCESS;
  std::thread::id runner; ///< The thread that is in a command.
  unsigned helpers = 0;
  std::thread worker;
  bool isWorkerAsleep = false;
  bool isClosed = false;
};

} // namespace vx

/// The object behind vx_queue_h. The worker and the events may outlast it.
struct vx_queue : vx::RefCounted<vx_queue> {
  vx_queue(vx::Device &device, uint32_t flags)
      : commands(std::make_shared<vx::CommandQueue>(device, flags)) {}
  ~vx_queue() { commands->close(); }

  const std::shared_ptr<vx::CommandQueue> commands;
};

namespace vx {
using Queue = ::vx_queue;
} // namespace vx
