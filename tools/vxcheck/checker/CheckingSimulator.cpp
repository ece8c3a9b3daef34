#include "tools/vxcheck/checker/CheckingSimulator.h"

#include "simx/device/Simulator.h"
#include "support/Messages.h"
#include "tools/vxcheck/checker/Debugging.h"

#include <ctime>

namespace vx::check {
namespace {

using isa::MemoryUse;

bool isSkipped(const isa::Launch &launch, const Settings &settings) {
  if (!settings.filtersKernels())
    return false;
  const std::string names[] = {launch.kernelName, demangle(launch.kernelName)};
  const auto isInName = [&](const std::string &part) {
    return std::ranges::any_of(
        names, [&](const std::string &name) { return name.find(part) != std::string::npos; });
  };
  return std::ranges::any_of(settings.skippedKernels, isInName) ||
         (!settings.chosenKernels.empty() &&
          std::ranges::none_of(settings.chosenKernels, isInName));
}

/// Null for code that is in no image.
std::shared_ptr<Program> findProgram(const isa::Launch &launch, const Buffers &buffers) {
  const std::shared_ptr<Buffer> code = buffers.find(launch.imageAddress);
  return code && code->use == MemoryUse::Image ? code->programs.front() : nullptr;
}

double threadSeconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

/// A skipped kernel runs at full speed, unless checked ones may need to know what it has from
/// malloc.
bool isUnwatched(const isa::Launch &launch, const Surroundings &surroundings) {
  if (!isSkipped(launch, surroundings.settings))
    return false;
  const std::shared_ptr<Program> program = findProgram(launch, surroundings.buffers);
  return !program || !program->image().usesHeap;
}

/// simx on the one thread that it is lent, with the watchdogs' clock.
class CheckingSimulator final : public simx::Simulator {
public:
  CheckingSimulator(simx::Options options, Surroundings &surroundings, Turns &turns)
      : Simulator(std::move(options)), surroundings(surroundings), turns(turns) {}

  void submit(const isa::Launch &launch) override {
    const std::lock_guard turn(turns);
    surroundings.deadlocked.erase(&launch);
    if (isSkipped(launch, surroundings.settings))
      surroundings.reporter.send(Record::SkippedLaunch);
    if (isUnwatched(launch, surroundings)) {
      unwatched.insert(&launch);
      surroundings.streams.runningIn(launch.queue)->makeOpaque();
      surroundings.buffers.defineAll();
    }
    Simulator::submit(launch);
  }

  void advance(std::vector<isa::LaunchEnd> &ended) override {
    const std::lock_guard turn(turns);
    const size_t first = ended.size();
    const double start = threadSeconds();
    orGiveUp([&] { Simulator::advance(ended); });
    Activity &activity = surroundings.activity;
    activity.now += threadSeconds() - start;
    // A checked kernel may be waiting for one of those.
    if (!unwatched.empty())
      activity.lastWork = activity.now;

    for (const isa::LaunchEnd &end : std::span(ended).subspan(first))
      if (unwatched.erase(end.launch) != 0)
        surroundings.buffers.defineAll();
  }

private:
  Surroundings &surroundings;
  Turns &turns;
  std::set<const isa::Launch *> unwatched;
};

std::unique_ptr<simx::Watcher> makeWatcher(const isa::Launch &launch, const simx::Commons &commons,
                                           Surroundings &surroundings) {
  std::shared_ptr<Program> program = findProgram(launch, surroundings.buffers);
  if (!program)
    program = std::make_shared<Program>();
  if (!program->hasNotes() || launch.dcrs[isa::Dcr::PrivateHarts] == 0)
    surroundings.reporter.warn(
        "kernel '" + demangle(launch.kernelName) +
        "' is not checked for races or for its use of barriers, since this release of "
        "vxcc did not compile it or the runtime runs it by upstream's rules");
  return std::make_unique<LaunchWatcher>(surroundings, launch, commons, std::move(program),
                                         isSkipped(launch, surroundings.settings));
}

} // namespace

std::unique_ptr<isa::Backend> makeCheckingSimulator(const isa::DeviceShape &shape,
                                                    Surroundings &surroundings, Turns &turns) {
  const simx::Options usual = simx::Options::fromEnvironment();
  simx::Options options;
  options.shape = shape;
  options.engine = usual.engine;
  options.translation = usual.translation;
  if (!surroundings.settings.filtersKernels())
    options.translation.translateAfter = 0;
  options.isUnwatched = [&](const isa::Launch &launch) {
    return isUnwatched(launch, surroundings);
  };
  options.makeWatcher = [&](const isa::Launch &launch, const simx::Commons &commons) {
    auto watcher = orGiveUp([&] { return makeWatcher(launch, commons, surroundings); });
    return debugger ? debugger->supervise(launch, commons, std::move(watcher)) : std::move(watcher);
  };
  return std::make_unique<CheckingSimulator>(std::move(options), surroundings, turns);
}

} // namespace vx::check
