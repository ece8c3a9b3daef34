#include "runtime/vortex/Executor.h"

#include "runtime/vortex/Device.h"

namespace vx {
namespace {

/// More callbacks than this start only one by one, each when none has ended for a while.
constexpr unsigned kUsualCallbacks = 16;
constexpr std::chrono::milliseconds kCallbackPatience{1};
/// Standby threads beside those in callbacks: for large copies and the watch. Each device adds one.
constexpr unsigned kOtherThreads = 3;
/// A century is as good as for ever, and more would overflow the clock.
constexpr uint64_t kForeverNs = uint64_t{1} << 62;

/// A callback that exit has abandoned never frees its data, which leak checkers then find here.
void keepUncalled(std::function<void(vx_result_t)> callback) {
  static std::mutex mutex;
  static auto *const uncalled = new std::vector<decltype(callback)>;
  const std::lock_guard lock(mutex);
  uncalled->push_back(std::move(callback));
}

std::shared_ptr<isa::CommandWatch> watchOf(const CommandQueue &queue, const Command &command) {
  using enum isa::CommandKind;
  isa::Tool *tool = queue.device.memory.tool;
  if (!tool)
    return nullptr;
  const isa::CommandKind kind = command.work || !command.deviceCommands.empty() ? Work : Marker;
  return tool->commandEnqueued(queue.number,
                               command.length == Command::Length::Unbounded ? Callback : kind);
}

void noteHostFollowed(const Event &event) {
  if (isa::Tool *tool = event.device.memory.tool; tool && event.endsWaitFor(1))
    tool->hostFollowed(event.watch.get());
}

uint64_t hostNs() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

} // namespace

Executor::Executor()
    : standby(
          mutex, [this] { return callbacksInProgress + kOtherThreads + std::max(devicesUsed, 1U); },
          [this] { return hasWork(); }, [this](Lock &lock) { doAnyWork(lock); }) {}

void Executor::enqueue(CommandQueue &queue, Command command, Ref<Event> event) {
  const Timing timing{.host = {event ? hostNs() : 0, 0, 0, 0},
                      .isProfiled = (queue.flags & VX_QUEUE_PROFILING_ENABLE) != 0};
  const std::shared_ptr<isa::CommandWatch> watch = watchOf(queue, command);
  Lock lock(mutex);
  if (event) {
    event->watch = watch;
    event->queue = queue.weak_from_this();
    event->position = queue.enqueued + 1;
  }
  const bool isBrief = command.length == Command::Length::Brief;
  queue.entries.push_back(
      {std::move(command), std::move(event), timing, !queue.device.launcher.isShutDown(), watch});
  if (queue.enqueued++ != queue.ended)
    return;

  queue.self = queue.shared_from_this();
  ++busyQueues;
  schedule(queue);
  const bool isUnderWay = queue.readyPlace.has_value();
  if (isBrief && isUnderWay)
    runFirst(lock, queue);
  handOver();
  if (watch && isUnderWay)
    linger(lock, queue, *watch);
}

void Executor::linger(Lock &lock, CommandQueue &queue, isa::CommandWatch &watch) {
  constexpr uint64_t kNapNs = 1'000'000;
  const auto isDone = [kept = queue.shared_from_this(), count = queue.enqueued] {
    return kept->ended >= count;
  };
  while (!isDone() && watch.holdsUpHost())
    sleepUntil(lock, kNapNs, isDone);
}

vx_result_t Executor::finish(CommandQueue &queue, uint64_t timeoutNs) {
  Lock lock(mutex);
  const auto isDone = [&queue, count = queue.enqueued] { return queue.ended >= count; };
  if (timeoutNs == VX_TIMEOUT_INFINITE)
    helpUntil(lock, &queue, isDone);
  else if (!sleepUntil(lock, timeoutNs, isDone))
    return VX_ERR_TIMEOUT;
  if (queue.lastEnded)
    queue.device.memory.tool->hostFollowed(queue.lastEnded.get());
  return std::exchange(queue.firstError, VX_SUCCESS);
}

void Executor::flush() {
  const Lock lock(mutex);
  standby.hurry();
}

void Executor::signal(Event &event, uint64_t value, vx_result_t result) {
  const Lock lock(mutex);
  raise(event, value, result);
  standby.hurry();
}

uint64_t Executor::valueOf(const Event &event, bool isForProgram) {
  const Lock lock(mutex);
  if (isForProgram)
    noteHostFollowed(event);
  return event.counter;
}

std::optional<Timing> Executor::timingOf(const Event &event) {
  const Lock lock(mutex);
  noteHostFollowed(event);
  return event.timing;
}

vx_result_t Executor::wait(Event &event, uint64_t target, uint64_t timeoutNs) {
  Lock lock(mutex);
  const auto isDone = [&] { return event.endsWaitFor(target); };
  if (timeoutNs == VX_TIMEOUT_INFINITE) {
    if (const std::shared_ptr<CommandQueue> producer = event.queue.lock())
      helpUntil(lock, producer.get(),
                [&] { return isDone() || producer->ended >= event.position; });
    helpUntil(lock, nullptr, isDone);
  } else if (!sleepUntil(lock, timeoutNs, isDone)) {
    return VX_ERR_TIMEOUT;
  }
  noteHostFollowed(event);
  return event.error;
}

void Executor::awaitIdle(std::chrono::nanoseconds patience) {
  Lock lock(mutex);
  sleepUntil(lock, patience.count(), [this] { return busyQueues == 0; });
}

void Executor::drainDevice(const Device &device) {
  Lock lock(mutex);
  helpUntil(lock, nullptr, [&] { return workloads[device.index].jobCount == 0; });
}

void Executor::withDevice(const Device &device, const std::function<void()> &use) {
  Lock lock(mutex);
  Workload &workload = workloads[device.index];
  ++workload.requests;
  changed.wait(lock, [&] { return !workload.isDriven; });
  --workload.requests;
  const vx_result_t result = guarded(use);
  handOver();
  check(result);
}

template <class IsDone> void Executor::helpUntil(Lock &lock, CommandQueue *own, IsDone isDone) {
  if (isDone())
    return;
  // A command that waited for its own queue would wait for ever.
  require(!own || own->runner != std::this_thread::get_id(), VX_ERR_NOT_SUPPORTED);
  while (!isDone()) {
    if (own && own->readyPlace) {
      runFirst(lock, *own);
    } else if (!doCommonWork(lock)) {
      standby.hurry();
      changed.wait(lock);
    }
  }
  handOver();
}

/// A command may outlast the timeout, so this thread cannot run any.
template <class IsDone>
bool Executor::sleepUntil(Lock &lock, uint64_t timeoutNs, const IsDone &isDone) {
  if (isDone())
    return true;
  standby.hurry();
  const std::chrono::nanoseconds timeout(std::min(timeoutNs, kForeverNs));
  return timeoutNs != 0 && changed.wait_for(lock, timeout, isDone);
}

bool Executor::hasWork() const {
  const bool mayCall = callbacksInProgress < kUsualCallbacks || !isTimingCallbacks;
  return !brief.empty() || needsDriver() || !lengthy.empty() || (!callbacks.empty() && mayCall);
}

bool Executor::needsDriver() const {
  return std::ranges::any_of(std::span(workloads).first(devicesUsed), &Workload::needsDriver);
}

/// One piece of what any thread may do, if there is any.
bool Executor::doCommonWork(Lock &lock) {
  if (!brief.empty())
    runFirst(lock, *brief.front());
  else if (needsDriver())
    drive(lock);
  else if (!lengthy.empty())
    runFirst(lock, *lengthy.front());
  else
    return false;
  return true;
}

void Executor::doAnyWork(Lock &lock) {
  if (doCommonWork(lock) || (callbacksInProgress >= kUsualCallbacks && !areCallbacksStuck(lock)))
    return;
  ++callbacksInProgress;
  runFirst(lock, *callbacks.front());
  --callbacksInProgress;
  ++callbacksEnded;
}

bool Executor::areCallbacksStuck(Lock &lock) {
  const uint64_t endedBefore = callbacksEnded;
  isTimingCallbacks = true;
  lock.unlock();
  std::this_thread::sleep_for(kCallbackPatience);
  lock.lock();
  isTimingCallbacks = false;
  return callbacksEnded == endedBefore && !callbacks.empty();
}

/// For a thread that will not look for work again soon.
void Executor::handOver() {
  standby.summon();
  if (hasWork())
    changed.notify_all();
}

/// The queue's first entry has just come to the front, or what it waits for has happened.
void Executor::schedule(CommandQueue &queue) {
  Entry &entry = queue.entries.front();
  const std::vector<Wait> &waits = entry.command.waits;
  while (entry.waitsMet < waits.size() && entry.result == VX_SUCCESS &&
         !isAbandoned(queue, entry)) {
    const auto &[event, value, isTheCommand] = waits[entry.waitsMet];
    if (isTheCommand && isStopped(queue)) {
      entry.result = VX_ERR_DEVICE_LOST;
      break;
    }
    if (!event->endsWaitFor(value)) {
      event->blocked.emplace(value, &queue);
      return;
    }
    entry.result = event->error;
    ++entry.waitsMet;
  }
  Queues &ready = readyListOf(queue);
  queue.readyPlace = ready.insert(ready.end(), &queue);
}

Executor::Queues &Executor::readyListOf(const CommandQueue &queue) {
  const Command::Length length = queue.entries.front().command.length;
  if (length == Command::Length::Brief)
    return brief;
  return length == Command::Length::Long ? lengthy : callbacks;
}

void Executor::runFirst(Lock &lock, CommandQueue &queue) {
  Entry &entry = queue.entries.front();
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access)
  readyListOf(queue).erase(*std::exchange(queue.readyPlace, std::nullopt));
  queue.runner = std::this_thread::get_id();
  if (entry.command.length != Command::Length::Brief)
    handOver();

  lock.unlock();
  LaunchJobs job = execute(queue, entry);
  if (job.empty())
    wrapUp(queue, entry);
  lock.lock();

  queue.runner = {};
  if (job.empty())
    return complete(queue);
  Workload &workload = workloads[queue.device.index];
  workload.device = &queue.device;
  workload.freshJobs.splice(workload.freshJobs.end(), job);
  ++workload.jobCount;
  devicesUsed = std::max(devicesUsed, queue.device.index + 1);
}

/// In turn, since a kernel may wait for one on another device. Some device must need a driver.
Executor::Workload &Executor::nextToDrive() {
  do
    lastDriven = lastDriven + 1 < devicesUsed ? lastDriven + 1 : 0;
  while (!workloads[lastDriven].needsDriver());
  return workloads[lastDriven];
}

void Executor::drive(Lock &lock) {
  Workload &workload = nextToDrive();
  Device &device = *workload.device;
  workload.isDriven = true;
  LaunchJobs fresh = std::exchange(workload.freshJobs, {});
  standby.summon();

  lock.unlock();
  const CodeOwner owner(CodeOwner::Runtime);
  LaunchJobs over = device.launcher.advance(std::move(fresh));
  for (LaunchJob &job : over) {
    job.launches.clear();
    job.descendants = {};
    job.described = {};
    job.entry->result = job.result;
    wrapUp(*job.queue, *job.entry);
  }
  lock.lock();

  workload.isDriven = false;
  workload.jobCount -= over.size();
  for (const LaunchJob &job : over)
    complete(*job.queue);
  if (workload.requests != 0)
    changed.notify_all();
}

void Executor::complete(CommandQueue &queue) {
  const Entry &entry = queue.entries.front();
  if (entry.watch) {
    entry.watch->ended();
    queue.lastEnded = entry.watch;
  }
  if (entry.event) {
    entry.event->timing = entry.timing;
    raise(*entry.event, 1, entry.result);
  }
  if (queue.firstError == VX_SUCCESS && !isAbandoned(queue, entry))
    queue.firstError = entry.result;
  queue.entries.pop_front();
  ++queue.ended;
  changed.notify_all();

  if (!queue.entries.empty())
    return schedule(queue);
  --busyQueues;
  const std::shared_ptr<CommandQueue> last = std::move(queue.self);
}

void Executor::raise(Event &event, uint64_t value, vx_result_t result) {
  event.counter = std::max(event.counter, value);
  if (event.error == VX_SUCCESS)
    event.error = result;
  while (!event.blocked.empty() && event.endsWaitFor(event.blocked.begin()->first))
    schedule(*event.blocked.extract(event.blocked.begin()).mapped());
  changed.notify_all();
}

/// Gives the job for the device, if there is one.
LaunchJobs Executor::execute(CommandQueue &queue, Entry &entry) {
  Device &device = queue.device;
  if (entry.watch) {
    if (queue.lastEnded)
      entry.watch->followed(queue.lastEnded.get());
    for (const Wait &wait : std::span(entry.command.waits).first(entry.waitsMet))
      entry.watch->followed(wait.event->watch.get());
    entry.watch->began();
  }
  if (isAbandoned(queue, entry)) {
    if (entry.command.length == Command::Length::Unbounded)
      keepUncalled(std::move(entry.command.onSkip));
    entry.result = VX_ERR_DEVICE_LOST;
    return {};
  }
  if (entry.result == VX_SUCCESS && isStopped(queue))
    entry.result = VX_ERR_DEVICE_LOST;
  if (entry.event)
    entry.timing.host.submit_ns = entry.timing.host.start_ns = hostNs();

  const Command &command = entry.command;
  if (entry.result != VX_SUCCESS) {
    if (command.onSkip)
      guarded([&] { command.onSkip(entry.result); });
    return {};
  }

  LaunchJobs job;
  entry.result = guarded([&] {
    if (device.memory.tool)
      device.memory.tool->enteredQueue(queue.number);
    if (command.work)
      command.work();
    if (command.deviceCommands.empty())
      return;
    if (std::vector<CompleteLaunch> launches = device.registers.apply(command.deviceCommands);
        !launches.empty())
      job.push_back({&queue, &entry, std::move(launches)});
  });
  return job;
}

void Executor::wrapUp(const CommandQueue &queue, Entry &entry) {
  Device &device = queue.device;
  if (!(queue.flags & VX_QUEUE_DEFER_OUTPUT) && !entry.command.deviceCommands.empty())
    device.console.flush();
  // Whoever sees the event must find the command's buffers and kernel released.
  entry.command = {};
  if (entry.event) {
    entry.timing.host.end_ns = hostNs();
    entry.timing.modelledEndNs = device.clock.nanoseconds();
  }
}

bool Executor::isStopped(const CommandQueue &queue) {
  return queue.stopsOnFault() && queue.device.faults.kind() != VX_FAULT_NONE;
}

/// Work that was in flight at exit may refer to memory that static destructors are freeing.
bool Executor::isAbandoned(const CommandQueue &queue, const Entry &entry) {
  return entry.predatesShutDown && queue.device.launcher.isShutDown();
}

} // namespace vx
