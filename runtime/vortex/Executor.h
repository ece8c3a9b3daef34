// Runs the commands of all queues of all devices, on whichever thread is at hand.
//
// Waking a thread and being woken by it costs more than a short kernel does. So a brief command
// runs as it is enqueued, and a thread that has to wait does the work itself, and drives devices
// for all. It leaves only other queues' callbacks alone, since one may wait for this very thread. A
// few standby threads do the rest. A queue that waits for an event or for the device has no thread.
#pragma once

#include "runtime/vortex/CommandQueue.h"
#include "runtime/vortex/Launcher.h"
#include "runtime/vortex/StandbyThreads.h"
#include "runtime/vortex/VisibleDevices.h"

namespace vx {

/// Thread-safe.
class Executor {
public:
  Executor();

  /// `event`, if any, becomes the command's.
  void enqueue(CommandQueue &queue, Command command, Ref<Event> event);
  /// Waits for all commands so far, and returns the first error since the last call.
  vx_result_t finish(CommandQueue &queue, uint64_t timeoutNs);
  void flush();

  void signal(Event &event, uint64_t value, vx_result_t result = VX_SUCCESS);
  /// `isForProgram` is false for a look by our own libraries, which promises the program no order.
  uint64_t valueOf(const Event &event, bool isForProgram);
  /// Nothing, unless this is the event of a finished command.
  std::optional<Timing> timingOf(const Event &event);
  vx_result_t wait(Event &event, uint64_t target, uint64_t timeoutNs);

  /// Waits until no queue has a command.
  void awaitIdle(std::chrono::nanoseconds patience);
  /// Waits until the device has no launch.
  void drainDevice(const Device &device);
  /// Calls the function while no thread drives the device.
  void withDevice(const Device &device, const std::function<void()> &use);

private:
  using Lock = StandbyThreads::Lock;
  using Entry = QueuedCommand;
  using Queues = std::list<CommandQueue *>;

  /// A device's launches. One thread at a time drives them.
  struct Workload {
    Device *device = nullptr;
    /// Jobs that the launcher has yet to see, and the number of all that are not over.
    LaunchJobs freshJobs;
    uint64_t jobCount = 0;
    bool isDriven = false;
    unsigned requests = 0; ///< Of withDevice.

    bool needsDriver() const { return jobCount != 0 && !isDriven && requests == 0; }
  };

  // These are called with the lock. Those that take it release it for a while.
  template <class IsDone> void helpUntil(Lock &lock, CommandQueue *own, IsDone isDone);
  template <class IsDone> bool sleepUntil(Lock &lock, uint64_t timeoutNs, const IsDone &isDone);
  void linger(Lock &lock, CommandQueue &queue, isa::CommandWatch &watch);
  bool hasWork() const;
  bool needsDriver() const;
  bool doCommonWork(Lock &lock);
  void doAnyWork(Lock &lock);
  bool areCallbacksStuck(Lock &lock);
  void handOver();
  void schedule(CommandQueue &queue);
  Queues &readyListOf(const CommandQueue &queue);
  void runFirst(Lock &lock, CommandQueue &queue);
  Workload &nextToDrive();
  void drive(Lock &lock);
  void complete(CommandQueue &queue);
  void raise(Event &event, uint64_t value, vx_result_t result);

  // These are not.
  static LaunchJobs execute(CommandQueue &queue, Entry &entry);
  static void wrapUp(const CommandQueue &queue, Entry &entry);
  static bool isStopped(const CommandQueue &queue);
  static bool isAbandoned(const CommandQueue &queue, const Entry &entry);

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

  /// By the device's index. Only the first `devicesUsed` have ever had a job.
  std::array<Workload, kMaxDevices> workloads;
  uint32_t devicesUsed = 0;
  uint32_t lastDriven = 0;
};

} // namespace vx
