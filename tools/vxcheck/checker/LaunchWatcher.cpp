#include "tools/vxcheck/checker/LaunchWatcher.h"

#include "tools/vxcheck/checker/Deadlock.h"

#include <cstdlib>

namespace vx::check {
namespace {

constexpr int kFailureStatus = 2;

/// In warp instructions. Blocks that spin are seen to, so others need be started only very late.
constexpr uint64_t kPatience = 16 << 20;
constexpr simx::Pacing kInOrder{
    .slice = 32 << 10, .shortestPatience = kPatience, .longestPatience = kPatience};
constexpr simx::Pacing kShuffled{.slice = 0,
                                 .shortestPatience = kPatience,
                                 .longestPatience = kPatience,
                                 .residents = 4,
                                 .shuffles = true};

} // namespace

void giveUp(const std::exception &error) {
  std::fprintf(stderr, "vxcheck: error: cannot go on: %s\n", error.what());
  std::_Exit(kFailureStatus);
}

LaunchWatcher::LaunchWatcher(Surroundings &surroundings, const isa::Launch &described,
                             const simx::Commons &commons, std::shared_ptr<Program> program,
                             bool isSkipped)
    : surroundings(surroundings), described(described), commons(commons),
      random(surroundings.settings.shuffles ? &surroundings.random : nullptr),
      launch(surroundings.settings, surroundings.reporter, std::move(program), commons.grid,
             described.dynamicSharedBytes, surroundings.streams.runningIn(described.queue),
             isSkipped),
      source{described.kernelName, commons.grid.kernelEntry, &launch.command->caller, isSkipped},
      watchdog(surroundings.activity, surroundings.settings.patienceSeconds),
      checker(launch, surroundings.buffers, watchdog, random) {
  if (!launch.findsRaces)
    launch.command->makeOpaque();
}

LaunchWatcher::~LaunchWatcher() {
  launch.reporter.endLaunch(source);
  orGiveUp([&] { launch.command->addUses(checker.footprints(), launch.program, source.kernel); });
}

simx::Pacing LaunchWatcher::pacing() const { return random ? kShuffled : kInOrder; }

void LaunchWatcher::blockStarted(unsigned resident, uint64_t number) {
  while (blocks.size() <= resident)
    blocks.emplace_back(launch.grid.sharedBytes);
  checker.startBlock(blocks[resident], number);
}

void LaunchWatcher::blockEntered(unsigned resident) {
  launch.reporter.enterLaunch(source);
  checker.enterBlock(blocks[resident]);
}

void LaunchWatcher::blockEnded(unsigned resident, isa::FaultKind fault) {
  launch.running = nullptr;
  if (fault == isa::FaultKind::None)
    checker.finishBlock();
  else if (fault == isa::FaultKind::BarrierDeadlock)
    reportDeadlock(launch, std::array<const CheckedBlock *, 1>{&blocks[resident]});
}

bool LaunchWatcher::seesSpinning() {
  watchdog.update(commons.counters.warpInstructions);
  if (watchdog.seesSpinning())
    launch.command->noteSpinning();
  return watchdog.seesSpinning();
}

bool LaunchWatcher::givesUpOn(std::span<const unsigned> residents) {
  if (!watchdog.seesDeadlock())
    return false;
  std::vector<const CheckedBlock *> stuck;
  for (const unsigned resident : residents)
    stuck.push_back(&blocks[resident]);
  reportDeadlock(launch, stuck);
  if (!source.isSkipped)
    surroundings.deadlocked.insert(&described);
  return true;
}

} // namespace vx::check
