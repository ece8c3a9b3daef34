// Decides when each launch goes to the backend, and concludes those that end.
//
// As on a GPU, a fault ends all the kernels that are running, since any may wait for the faulty
// one.
#pragma once

#include "runtime/vortex/Descendants.h"
#include "runtime/vortex/Descriptors.h"
#include "runtime/vortex/DeviceClock.h"
#include "runtime/vortex/FaultLog.h"
#include "runtime/vortex/WaitWarning.h"

#include <chrono>
#include <list>

namespace vx {

class CommandQueue;
struct QueuedCommand;

/// The launches of one command. They run in turn, and if there are several, alone on the device.
/// Each is followed by those that its kernel makes.
struct LaunchJob {
  CommandQueue *queue = nullptr;
  QueuedCommand *entry = nullptr;
  std::vector<CompleteLaunch> launches;

  size_t current = 0;
  Descendants descendants = {};
  DescribedLaunch described = {};
  vx_result_t result = VX_SUCCESS;

  const CompleteLaunch &currentLaunch() const {
    return descendants.current() ? *descendants.current() : launches[current];
  }
};
using LaunchJobs = std::list<LaunchJob>;

/// For the thread that drives the device, unless a function says otherwise.
class Launcher {
public:
  Launcher(std::unique_ptr<isa::Backend> backend, Descriptors &descriptors, FaultLog &faults,
           DeviceClock &clock)
      : openBackend(std::move(backend)), descriptors(descriptors), faults(faults), clock(clock) {}

  /// Takes on new jobs, moves all on for a moment, and gives those that are over.
  LaunchJobs advance(LaunchJobs fresh) noexcept;

  /// Throws once it has been closed.
  isa::Backend &backend() const { return required(openBackend.get(), VX_ERR_DEVICE_LOST); }
  /// When no job is left.
  void closeBackend() { openBackend = nullptr; }

  // Any thread may call these, also in a signal handler.
  /// Stops the running launches. If there are none, it is forgotten.
  void interrupt() { stop = true; }
  /// The same without a word, and for good.
  void shutDown();
  bool isShutDown() const { return hasShutDown; }

private:
  void admit();
  bool holdsUpOthers();
  bool mayStart(const LaunchJob &job) const;
  void start(LaunchJobs::iterator job);
  void conclude(const isa::LaunchEnd &end);
  /// Throws, having reported it unless another launch has brought it about.
  [[noreturn]] void fail(const isa::Fault &fault, std::string_view what,
                         const std::string &assertions, const LaunchJob &job);
  void report(const isa::Fault &fault, std::string_view what, const std::string &assertions,
              const LaunchJob &job);

  std::unique_ptr<isa::Backend> openBackend;
  Descriptors &descriptors;
  FaultLog &faults;
  DeviceClock &clock;

  LaunchJobs waiting;
  LaunchJobs running;
  LaunchJobs over;
  std::vector<isa::LaunchEnd> ends;
  /// Nothing has come or gone since the waiting jobs were looked at.
  bool isSettled = false;
  /// Of the oldest waiting job: how many have started past it, and its turn to keep them back.
  unsigned overtakings = 0;
  std::chrono::milliseconds holdLength{0};
  std::chrono::steady_clock::time_point holdEnd;
  /// The running launches are being stopped because of one that has been reported.
  bool isCollapsing = false;
  WaitWarning waitWarning;
  std::atomic<bool> stop = false;
  std::atomic<bool> hasShutDown = false;
};

} // namespace vx
