// Runs the commands of all queues, on whichever thread is at hand.
//
// Waking a thread and being woken by it costs more than a short kernel does. So a brief command
// runs as it is enqueued, and a thread that has to wait does the work itself, and drives the device
// for all. It leaves only other queues' callbacks alone, since one may wait for this very thread. A
// few standby threads do the rest. A queue that waits for an event or for the device has no thread.
#pragma once

#include "runtime/vortex/CommandQueue.h"
#include "runtime/vortex/Launcher.h"
#include "runtime/vortex/StandbyThreads.h"

namespace vx {

/// Thread-safe.
class Executor {
public:
  explicit Executor(Device &device);

  /// `event`, if any, becomes the command's.
  void enqueue(CommandQueue &queue, Command command, Ref<Event> event);
  /// Waits for all commands so far, and returns the first error since the last call.
  vx_result_t finish(CommandQueue &queue, uint64_t timeoutNs);
  void flush();

  void signal(Event &event, uint64_t value, vx_result_t result = VX_SUCCESS);
  uint64_t valueOf(const Event &event);
  /// Nothing, unless this is the event of a finished command.
  std::optional<Timing> timingOf(const Event &event);
  vx_result_t wait(Event &event, uint64_t target, uint64_t timeoutNs);

  /// Waits until no queue has a command.
  void awaitIdle(std::chrono::nanoseconds patience);
  /// Waits until the device has no launch.
  void drainDevice();
  /// Calls the function while no thread drives the device.
  void withDevice(const std::function<void()> &use);

private:
  using Lock = StandbyThreads::Lock;
  using Entry = QueuedCommand;
  using Queues = std::list<CommandQueue *>;

  // These are called with the lock. Those that take it release it for a while.
  template <class IsDone> void helpUntil(Lock &lock, CommandQueue *own, IsDone isDone);
  template <class IsDone> bool sleepUntil(Lock &lock, uint64_t timeoutNs, IsDone isDone);
  bool hasWork() const;
  bool needsDriver() const;
  bool doCommonWork(Lock &lock);
  void doAnyWork(Lock &lock);
  bool areCallbacksStuck(Lock &lock);
  void handOver();
  void schedule(CommandQueue &queue);
  Queues &readyListOf(const CommandQueue &queue);
  void runFirst(Lock &lock, CommandQueue &queue);
  void drive(Lock &lock);
  void complete(CommandQueue &queue);
  void raise(Event &event, uint64_t value, vx_result_t result);

  // These are not.
  LaunchJobs execute(CommandQueue &queue, Entry &entry);
  void wrapUp(const CommandQueue &queue, Entry &entry);
  bool isStopped(const CommandQueue &queue) const;
  bool isAbandoned(const Entry &entry) const;

  Device &device;
  std::mutex mutex;
  std::condition_variable changed;
  StandbyThreads standby;

  /// The ready queues, by the length of their first command.
  Queues brief;
  Queues lengthy;
  Queues callbacks;
  /// On standby threads.
  unsigned callbacksInProgress = 0;
  uint64_t callbacksEnded = 0;
  bool isTimingCallbacks = false;
  uint64_t busyQueues = 0;

  /// Jobs that the launcher has yet to see, and the number of all that are not over.
  LaunchJobs freshJobs;
  uint64_t jobCount = 0;
  bool isDriven = false;
  unsigned deviceRequests = 0;
};

} // namespace vx
