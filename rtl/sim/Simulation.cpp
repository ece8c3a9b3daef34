#include "rtl/sim/Simulation.h"

#include "support/Messages.h"

#include <algorithm>
#include <bitset>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>

namespace vx::rtl {
namespace {

using isa::FaultKind;

/// How often the host looks up from the simulation, and how long it keeps the caller's thread.
constexpr unsigned kSliceCycles = 64;
constexpr std::chrono::milliseconds kTurn(1);

bool mustStop(const isa::Launch &launch) {
  return InterruptGuard::wasInterrupted() || (launch.stop != nullptr && *launch.stop);
}

bool runsAlone(const isa::Launch &launch) { return launch.dcrs[isa::Dcr::PrivateHarts] == 0; }

} // namespace

Simulation::Simulation(const Options &options, size_t counterCount)
    : dram(memory, options.dram), gpu(options, memory, dram),
      countsBeforeReset(shape.cores, std::vector<uint64_t>(counterCount)) {
  if (options.lockstep)
    dram.setObserver(checker.emplace(shape, memory.regions()).portObserver());
}

Simulation::~Simulation() {
  if (checker)
    std::fprintf(stderr, "rtlsim: lockstep: %" PRIu64 " warp instructions agree with simx\n",
                 checker->checkedInstructions());
}

void Simulation::advance(std::vector<isa::LaunchEnd> &ended) {
  const auto deadline = std::chrono::steady_clock::now() + kTurn;
  const size_t endedBefore = ended.size();
  try {
    // Regions that were removed may be gone, now that the ends of earlier launches are known.
    if (!started.empty())
      memory.follow();
    while (!(waiting.empty() && started.empty()) && ended.size() == endedBefore &&
           std::chrono::steady_clock::now() < deadline)
      runSlice(ended);
  } catch (const Mismatch &mismatch) {
    giveUp("lockstep mismatch", checker->kernelInQuestion(), mismatch.what());
  } catch (const std::exception &error) {
    giveUp("cannot go on", started.empty() ? "" : started.front().launch->kernelName, error.what());
  }
  if (!started.empty())
    started.front().progress.update(gpu.cycle() - started.front().firstCycle);
}

void Simulation::runSlice(std::vector<isa::LaunchEnd> &ended) {
  heedStops(ended);
  startNext();
  if (started.empty())
    return;

  const bool isObserved =
      std::ranges::any_of(started, [](const Started &each) { return each.launch->observer; });
  gpu.run(kSliceCycles, {checker ? &*checker : nullptr, isObserved ? &reporter : nullptr});

  if (const std::optional<Halt> halt = gpu.halt())
    endAll(*halt, ended);
  else
    collectEnds(ended);
  if (started.empty()) {
    heedStops(ended);
    endSpell();
  }
}

void Simulation::heedStops(std::vector<isa::LaunchEnd> &ended) {
  std::erase_if(waiting, [&](const isa::Launch *launch) {
    if (!mustStop(*launch))
      return false;
    ended.push_back({.launch = launch, .fault = {.kind = FaultKind::Interrupted}});
    return true;
  });
  gpu.setStop(std::ranges::any_of(
      started, [](const Started &each) { return !each.endCycle && mustStop(*each.launch); }));
}

void Simulation::startNext() {
  if (waiting.empty() || !gpu.canStart() || started.size() == kLaunchNumbers)
    return;
  const isa::Launch &launch = *waiting.front();
  if (!started.empty() && (runsAlone(launch) || runsAlone(*started.front().launch)))
    return;
  waiting.pop_front();
  if (started.empty())
    interruptGuard.emplace();

  std::bitset<kLaunchNumbers> taken;
  for (const Started &each : started)
    taken.set(each.number);
  const unsigned number = std::countr_one(taken.to_ulong());
  started.emplace_back(launch, number, gpu.cycle());

  memory.use(*launch.memory);
  if (checker)
    checker->begin(number, launch);
  if (launch.observer != nullptr)
    launch.observer->setSharedBanks(Gpu::sharedBanks());
  reporter.begin(number, launch.observer != nullptr ? &launch.observer->forThread(0) : nullptr,
                 gpu.cycle());
  gpu.start(number, launch);
}

void Simulation::collectEnds(std::vector<isa::LaunchEnd> &ended) {
  for (Started &each : started)
    if (!each.endCycle && !gpu.isRunning(each.number))
      each.endCycle = gpu.cycle();
  if (checker &&
      std::ranges::all_of(started, [](const Started &each) { return each.endCycle.has_value(); }))
    checker->finish({});

  // The model lags behind, and needs a launch's memory until it has caught up.
  std::erase_if(started, [&](const Started &each) {
    if (!each.endCycle || (checker && !checker->hasCheckedUpTo(*each.endCycle)))
      return false;
    ended.push_back(
        {.launch = each.launch, .fault = {}, .cycles = *each.endCycle - each.firstCycle});
    return true;
  });
}

void Simulation::endAll(const Halt &halt, std::vector<isa::LaunchEnd> &ended) {
  if (checker)
    checker->finish(halt);

  const auto endThose = [&](const isa::Fault &fault, auto isChosen) {
    std::erase_if(started, [&](const Started &each) {
      if (!isChosen(each))
        return false;
      const uint64_t cycles = each.endCycle.value_or(gpu.cycle()) - each.firstCycle;
      ended.push_back({.launch = each.launch, .fault = fault, .cycles = cycles});
      return true;
    });
  };
  endThose({}, [&](const Started &each) { return !gpu.isRunning(each.number); });
  endThose(halt.fault, [&](const Started &each) {
    return halt.launch ? each.number == *halt.launch : mustStop(*each.launch);
  });
  endThose({.kind = FaultKind::Interrupted}, [](const Started &) { return true; });
  recover();
}

void Simulation::recover() {
  for (unsigned core = 0; core < shape.cores; ++core)
    for (size_t index = 0; index < countsBeforeReset[core].size(); ++index)
      countsBeforeReset[core][index] += gpu.counter(index, core);
  if (!checker) {
    gpu.reset();
    return;
  }
  // The checker cannot know which of the last instructions took effect, so both start afresh.
  gpu.powerCycle();
  checker->powerCycle();
}

void Simulation::endSpell() {
  memory.clearStacks();
  if (InterruptGuard::wasInterrupted())
    gpu.closeWaveform();
  interruptGuard.reset();
}

/// Nothing that the program could compute from here on would be worth having.
void Simulation::giveUp(const char *what, const std::string &kernelName, const char *reason) {
  std::fprintf(stderr, "rtlsim: %s in kernel '%s': %s\n", what,
               demangle(kernelName.c_str()).c_str(), reason);
  gpu.closeWaveform();
  std::abort();
}

uint64_t Simulation::counter(size_t index, unsigned core) {
  return countsBeforeReset[core][index] + gpu.counter(index, core);
}

} // namespace vx::rtl
