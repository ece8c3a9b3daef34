#include "runtime/vortex/CommandQueue.h"

#include "runtime/vortex/Device.h"

#include <algorithm>
#include <csignal>

#include <pthread.h>

namespace vx {
namespace {

constexpr std::chrono::microseconds kNap{200};
constexpr unsigned kNapsBeforeSleep = 10;

uint64_t hostNs() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// Leaves the signals that are sent to the process, such as Ctrl-C, to the program's own threads.
void blockProcessSignals() {
  sigset_t signals;
  sigfillset(&signals);
  for (const int ownSignal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGPIPE, SIGPROF})
    sigdelset(&signals, ownSignal);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

} // namespace

CommandQueue::CommandQueue(Device &device, uint32_t flags)
    : device(device), flags(flags), number(++device.queuesMade) {}

void CommandQueue::enqueue(Command command, std::vector<Ref<Event>> waitList, Ref<Event> event) {
  const auto isSignalled = [](const Ref<Event> &awaited) { return awaited->value() > 0; };
  const bool isQuick = command.isBrief && std::ranges::all_of(waitList, isSignalled);
  const uint64_t now = event ? hostNs() : 0;

  Lock lock(mutex);
  const bool runsAtOnce = isQuick && ended == enqueued;
  if (!runsAtOnce)
    startWorker();
  if (event) {
    event->queue = weak_from_this();
    event->position = enqueued + 1;
  }
  pending.push_back({std::move(command), std::move(waitList), std::move(event), now,
                     !device.launcher.isShutDown()});
  ++enqueued;
  if (runsAtOnce)
    runNext(lock);
  rouseWorker();
}

void CommandQueue::runThrough(uint64_t count) {
  Lock lock(mutex);
  require(helpUntil(lock, count), VX_ERR_NOT_SUPPORTED);
}

vx_result_t CommandQueue::finish(uint64_t timeoutNs) {
  Lock lock(mutex);
  const uint64_t count = enqueued;
  if (timeoutNs == VX_TIMEOUT_INFINITE) {
    require(helpUntil(lock, count), VX_ERR_NOT_SUPPORTED);
  } else {
    // A command may outlast the timeout, so this thread cannot run any.
    if (!pending.empty())
      flush();
    if (!waitFor(progressed, lock, timeoutNs, [&] { return ended >= count; }))
      return VX_ERR_TIMEOUT;
  }
  return std::exchange(firstError, VX_SUCCESS);
}

void CommandQueue::close() {
  Lock lock(mutex);
  // If one of the queue's own commands released it, the worker sees to the rest.
  const bool isInsideCommand = !helpUntil(lock, enqueued);
  isClosed = true;
  wake.notify_one();
  lock.unlock();
  if (!worker.joinable())
    return;
  if (isInsideCommand)
    worker.detach();
  else
    worker.join();
}

bool CommandQueue::helpUntil(Lock &lock, uint64_t count) {
  if (ended < count && runner == std::this_thread::get_id())
    return false;
  ++helpers;
  while (ended < count) {
    if (isRunning())
      progressed.wait(lock);
    else
      runNext(lock);
  }
  --helpers;
  rouseWorker();
  return true;
}

void CommandQueue::runNext(Lock &lock) {
  Entry entry = std::move(pending.front());
  pending.pop_front();
  runner = std::this_thread::get_id();
  lock.unlock();

  Timing timing{.host = {entry.queuedNs, 0, 0, 0},
                .isProfiled = (flags & VX_QUEUE_PROFILING_ENABLE) != 0};
  const vx_result_t result = execute(entry, timing);
  // Whoever sees the event must find the command's buffers and kernel released.
  entry.command = {};
  entry.waitList.clear();
  if (entry.event) {
    timing.host.end_ns = hostNs();
    timing.modelledEndNs = device.launcher.modelledNs();
  }

  // Under the lock, so that the event and the queue never disagree on whether the command ended.
  lock.lock();
  if (entry.event)
    entry.event->complete(result, timing);
  const bool wasAbandoned = entry.predatesShutDown && device.launcher.isShutDown();
  if (firstError == VX_SUCCESS && !wasAbandoned)
    firstError = result;
  runner = {};
  ++ended;
  progressed.notify_all();
}

vx_result_t CommandQueue::execute(const Entry &entry, Timing &timing) {
  // Work that was in flight at exit may refer to memory that static destructors are freeing.
  const auto isAbandoned = [&] { return entry.predatesShutDown && device.launcher.isShutDown(); };
  vx_result_t status = guarded([&] {
    for (const Ref<Event> &awaited : entry.waitList)
      if (!isAbandoned())
        check(awaited->wait(1, VX_TIMEOUT_INFINITE));
  });
  if (isAbandoned())
    return VX_ERR_DEVICE_LOST;
  if (status == VX_SUCCESS && (flags & VX_QUEUE_STOP_ON_FAULT) &&
      device.launcher.fault() != VX_FAULT_NONE)
    status = VX_ERR_DEVICE_LOST;

  if (entry.event)
    timing.host.submit_ns = timing.host.start_ns = hostNs();
  if (device.memory.tool)
    device.memory.tool->enteredQueue(number);
  const Command &command = entry.command;
  if (status == VX_SUCCESS && command.work)
    status = guarded(command.work);
  else if (status != VX_SUCCESS && command.onSkip)
    guarded([&] { command.onSkip(status); });
  if (!(flags & VX_QUEUE_DEFER_OUTPUT) && !command.isBrief)
    device.console.flush();
  return status;
}

void CommandQueue::startWorker() {
  if (!worker.joinable())
    worker = std::thread([self = shared_from_this()] { self->work(); });
}

void CommandQueue::rouseWorker() {
  if (!pending.empty() && std::exchange(isWorkerAsleep, false))
    wake.notify_one();
}

void CommandQueue::work() {
  blockProcessSignals();
  pthread_setname_np(pthread_self(), "vortex-queue");
  Lock lock(mutex);
  uint64_t seen = 0;
  unsigned naps = 0;
  while (!isClosed || !pending.empty()) {
    if (std::exchange(seen, enqueued) != enqueued)
      naps = 0;
    if (!pending.empty() && !isRunning() && helpers == 0) {
      runNext(lock);
    } else if (naps++ < kNapsBeforeSleep) {
      wake.wait_for(lock, kNap);
    } else {
      isWorkerAsleep = true;
      wake.wait(lock);
      isWorkerAsleep = false;
      naps = 0;
    }
  }
}

} // namespace vx
