#include "runtime/vortex/Launcher.h"

#include "runtime/vortex/CommandQueue.h"
#include "runtime/vortex/FaultReport.h"
#include "support/Messages.h"

#include <algorithm>

namespace vx {
namespace {

constexpr std::chrono::milliseconds kFirstHold{10};

void logLaunch(const isa::Launch &launch) {
  if (!isLogging())
    return;
  const LaunchShape shape = LaunchShape::readFrom(launch.dcrs);
  logLine("launch %s: grid=(%u,%u,%u) block=(%u,%u,%u) shared=%u stack=%u",
          demangle(launch.kernelName).c_str(), shape.grid[0], shape.grid[1], shape.grid[2],
          shape.block[0], shape.block[1], shape.block[2], shape.sharedBytes,
          1U << launch.dcrs[isa::Dcr::StackLog2]);
}

} // namespace

LaunchJobs Launcher::advance(LaunchJobs fresh) noexcept {
  isSettled = isSettled && fresh.empty();
  waiting.splice(waiting.end(), fresh);
  if (!std::exchange(isSettled, true))
    admit();

  if (!running.empty()) {
    ends.clear();
    openBackend->advance(ends);
    clock.setKernelCycles(openBackend->cycles());
    for (const isa::LaunchEnd &end : ends)
      conclude(end);
    isSettled = isSettled && ends.empty();
  } else {
    isSettled = false;
  }
  return std::exchange(over, {});
}

void Launcher::shutDown() {
  hasShutDown = true;
  stop = true;
}

void Launcher::admit() {
  // shutDown sets its flags in the opposite order to that in which they are used here.
  if (running.empty())
    stop = isCollapsing = false;

  // Jobs may start past one that has to wait, since a running one may be waiting for them.
  unsigned passedOver = 0;
  for (auto next = waiting.begin(); next != waiting.end();) {
    const auto job = next++;
    if (hasShutDown || (job->stopsOnFault && faults.kind() != VX_FAULT_NONE)) {
      job->result = VX_ERR_DEVICE_LOST;
      over.splice(over.end(), waiting, job);
    } else if (stop || running.size() == isa::kMaxLaunches || passedOver == isa::kMaxLaunches) {
      return;
    } else if (mayStart(*job)) {
      overtakings = passedOver == 0 ? 0 : overtakings + 1;
      if (passedOver == 0)
        holdLength = {};
      running.splice(running.end(), waiting, job);
      start(job);
    } else if (passedOver++ == 0 && holdsUpOthers()) {
      isSettled = false;
      return;
    }
  }
}

/// So that the oldest job does not starve, the device gets ever longer chances to fall idle for it.
bool Launcher::holdsUpOthers() {
  const auto now = std::chrono::steady_clock::now();
  if (overtakings >= isa::kMaxLaunches) {
    overtakings = 0;
    holdLength = std::max(2 * holdLength, kFirstHold);
    holdEnd = now + holdLength;
  }
  return holdLength.count() != 0 && now < holdEnd;
}

bool Launcher::mayStart(const LaunchJob &job) const {
  return std::ranges::none_of(running, [&](const LaunchJob &other) {
    return job.launches.size() > 1 || other.launches.size() > 1 ||
           descriptors.excludes(other.launches.front(), other.described, job.launches.front());
  });
}

void Launcher::start(LaunchJobs::iterator job) {
  job->result = guarded([&] {
    job->described = descriptors.describe(job->launches[job->current]);
    isa::Launch &launch = job->described.launch;
    launch.stop = &stop;
    launch.queue = job->queueNumber;
    logLaunch(launch);
    openBackend->submit(launch);
  });
  if (job->result != VX_SUCCESS)
    over.splice(over.end(), running, job);
}

void Launcher::conclude(const isa::LaunchEnd &end) {
  const auto job = std::ranges::find(
      running, end.launch, [](const LaunchJob &known) { return &known.described.launch; });
  job->result = guarded([&] {
    const Console::Findings findings =
        descriptors.release(job->launches[job->current], job->described);
    require(!hasShutDown, VX_ERR_DEVICE_LOST);
    if (end.fault.kind == isa::FaultKind::None)
      return;
    const bool isBystander =
        std::exchange(isCollapsing, true) && end.fault.kind == isa::FaultKind::Interrupted;
    stop = true;
    if (!isBystander)
      report(end.fault, findings, *job);
    throw Failure{VX_ERR_DEVICE_LOST};
  });

  if (job->result == VX_SUCCESS && ++job->current < job->launches.size())
    start(job);
  else
    over.splice(over.end(), running, job);
}

void Launcher::report(const isa::Fault &fault, const Console::Findings &findings,
                      const LaunchJob &job) {
  // A failed assertion has printed its own line.
  if (!findings.assertions.empty())
    return faults.note(VX_FAULT_ASSERTION, findings.assertions);

  const std::string_view what =
      findings.overflowed ? "too much printf output" : isa::describe(fault.kind);
  std::string text = describeFault(what, fault, job.described.launch.kernelName,
                                   job.launches[job.current].image.get());
  text += describeDevice(job.queue->device, fault);
  reportError("%s", text.c_str());
  faults.note(classifyFault(fault.kind), std::move(text));
}

} // namespace vx
