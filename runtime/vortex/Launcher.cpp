#include "runtime/vortex/Launcher.h"

#include "runtime/vortex/Device.h"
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

/// For what goes wrong between launches, and so has no instruction.
isa::Fault faultAtEntry(isa::FaultKind kind, const CompleteLaunch &launch) {
  isa::Fault fault;
  fault.kind = kind;
  fault.pc = fault.address = launch.dcrs.address(isa::Dcr::KernelEntryLow);
  return fault;
}

} // namespace

LaunchJobs Launcher::advance(LaunchJobs fresh) noexcept {
  isSettled = isSettled && fresh.empty();
  waiting.splice(waiting.end(), fresh);
  if (!std::exchange(isSettled, true))
    admit();

  if (!running.empty()) {
    if (const DiscreteDevice *device = discreteDevice())
      waitWarning.check(*device, running.front().currentLaunch(), !waiting.empty());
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
    if (hasShutDown || (job->queue->stopsOnFault() && faults.kind() != VX_FAULT_NONE)) {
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
    job->described = descriptors.describe(job->currentLaunch(), job->descendants.pending());
    isa::Launch &launch = job->described.launch;
    launch.stop = &stop;
    launch.queue = job->queue->number;
    logLaunch(launch);
    openBackend->submit(launch);
    if (discreteDevice())
      waitWarning.noteStart();
  });
  if (job->result != VX_SUCCESS)
    over.splice(over.end(), running, job);
}

void Launcher::conclude(const isa::LaunchEnd &end) {
  const auto job = std::ranges::find(
      running, end.launch, [](const LaunchJob &known) { return &known.described.launch; });
  bool hasDescendant = false;
  job->result = guarded([&] {
    const CompleteLaunch &launch = job->currentLaunch();
    std::optional<std::vector<ChildLaunch>> children;
    isa::Fault fault = end.fault;
    const vx_result_t reading = guarded([&] {
      // Any other fault may be a consequence of the trap.
      fault = Descriptors::trapOf(launch, job->described).value_or(fault);
      children = descriptors.childrenOf(launch, job->described);
    });
    const auto [assertions, overflowed] = descriptors.release(launch, job->described);
    require(!hasShutDown, VX_ERR_DEVICE_LOST);
    if (fault.kind != isa::FaultKind::None)
      fail(fault, overflowed ? "too much printf output" : isa::describe(fault.kind), assertions,
           *job);
    check(reading);
    if (!children)
      fail(faultAtEntry(isa::FaultKind::Trap, launch), "impossible child launch", {}, *job);

    hasDescendant = job->descendants.advance(std::move(*children));
    // Brief kernels may end before the backend sees the flag, and launch each other for ever.
    if (hasDescendant && stop)
      fail(faultAtEntry(isa::FaultKind::Interrupted, job->currentLaunch()),
           isa::describe(isa::FaultKind::Interrupted), {}, *job);
  });

  if (job->result == VX_SUCCESS && (hasDescendant || ++job->current < job->launches.size()))
    start(job);
  else
    over.splice(over.end(), running, job);
}

void Launcher::fail(const isa::Fault &fault, std::string_view what, const std::string &assertions,
                    const LaunchJob &job) {
  const bool isBystander =
      std::exchange(isCollapsing, true) && fault.kind == isa::FaultKind::Interrupted;
  stop = true;
  if (!isBystander)
    report(fault, what, assertions, job);
  throw Failure{VX_ERR_DEVICE_LOST};
}

void Launcher::report(const isa::Fault &fault, std::string_view what, const std::string &assertions,
                      const LaunchJob &job) {
  // A failed assertion has printed its own line.
  if (!assertions.empty())
    return faults.note(VX_FAULT_ASSERTION, assertions);

  const CompleteLaunch &launch = job.currentLaunch();
  isa::Tool *tool = job.queue->device.memory.tool;
  const char *verdict = tool ? tool->verdictOn(job.described.launch) : nullptr;
  std::string text =
      describeFault(verdict ? verdict : what, fault, launch.kernelName(), launch.image.get());
  text += describeDevice(job.queue->device, fault);
  if (job.descendants.current())
    text += formatText(", descended from '%s'",
                       demangle(job.launches[job.current].kernelName()).c_str());
  if (!verdict)
    reportError("%s", text.c_str());
  // A tool shows more.
  if (!tool && fault.kind != isa::FaultKind::Interrupted) {
    const auto *source = dynamic_cast<const isa::FrameSource *>(openBackend.get());
    printCallers(fault, source ? source->framesOfFault(job.described.launch) : isa::ThreadFrames(),
                 launch.image.get(), job.launches[job.current].caller.get());
  }
  faults.note(classifyFault(fault.kind), std::move(text));
}

} // namespace vx
